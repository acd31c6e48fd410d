"""`python -m foldwise`, for where pip's scripts are not on the PATH."""

from foldwise.desktop.cli import main

if __name__ == "__main__":
    main()
