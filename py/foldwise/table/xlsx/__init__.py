"""A copy of the user's workbook, in which only the parts that must change do."""
