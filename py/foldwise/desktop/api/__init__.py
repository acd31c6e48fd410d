"""The public functions, one module for each. The command line is made from their signatures."""
