"""Predict a spreadsheet column and see how far to trust the prediction."""
