"""Rank entrants by their errors on every split of several tables."""
