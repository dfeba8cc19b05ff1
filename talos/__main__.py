"""`python -m talos`: the same as the `talos` command."""

from talos.cli import main

if __name__ == "__main__":
    main(prog_name="talos")
