"""Building the ready-made models: `python -m readymade.build NAME`."""
