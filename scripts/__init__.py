"""The recipes for the fitted numbers and tables that ship. Run one as `uv run python -m scripts.NAME`."""
