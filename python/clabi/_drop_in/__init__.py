"""Calls that take the arguments of matplotlib and of PyVista."""
