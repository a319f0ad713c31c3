"""Flows that change: series of snapshots, their times, live traces and FTLE."""
