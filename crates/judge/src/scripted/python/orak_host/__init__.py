"""Hosts a short judge where there is no orak: it gives the judge a test's draws, and reads its verdict.

The judge lies in the folder `judge` beside this one. `interactor`, `input_validator` and `testing_tool` are programs.
"""
