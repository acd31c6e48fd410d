"""Headless Chrome as a runner, driven by Playwright."""
