#!/usr/bin/env bash
# Usage: piv.sh TABLE [FLAG...]
# Draws measured flow over its speed, in a PDF that fits a column of 3.4 inches.
set -euo pipefail

clabi-streamlines "$1" --mask zero --evenly-spaced 2 --background speed \
  --picture-size 326,240 --picture piv.pdf -o piv.npz "${@:2}"
