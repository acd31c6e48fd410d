"""What the page's forms offer, and the options that their choices stand for."""
