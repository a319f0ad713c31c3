#!/usr/bin/env bash
# Usage: poincare.sh FIELD INNER_RADIUS OUTER_RADIUS
# Draws where the lines of a field about the z axis cross the half-plane phi = 0.
set -euo pipefail

clabi-streamlines "$1" --seed-line "$2,0,0,$3,0,0,24" --direction forward \
  --section phi=0 --max-crossings 400 -o crossings.csv \
  --title "Poincare plot at phi = 0" --picture poincare.png
