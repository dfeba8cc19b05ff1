"""`python -m art [NAME ...]` makes the art again, and writes the files that have changed."""

import argparse

from art import ROOT, SCRIPTS, made_by


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m art", description="Make the games' art.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(SCRIPTS)}; by default, all")
    names = parser.parse_args().names or SCRIPTS
    if unknown := [name for name in names if name not in SCRIPTS]:
        parser.error(f"no script is called {unknown[0]}; choose from {', '.join(SCRIPTS)}")
    for name in names:
        for path, content in made_by(name).items():
            if not path.exists() or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                print(f"{path.relative_to(ROOT).as_posix()}  {len(content):,} bytes")


if __name__ == "__main__":
    main()
