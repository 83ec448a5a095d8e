"""Airpath beside public measurements: the table that opens docs/validation.md.

Each module of `subjects` has a `TITLE`, an `ORDER` in the table, a `NOTE` that gives its method and
credits its data, and `rows(data)`, which yields each `table.Row` from the folder of data.
"""
