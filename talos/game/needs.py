"""Checks the assets that a component names, as it is given to an entity."""

from talos.assets.store import Assets


def check_assets(component: object, assets: Assets) -> None:
    """Call the component's `check_assets(assets)`, if it has one. That loads its files, or raises `TalosError`."""
    if (check := getattr(component, "check_assets", None)) is not None:
        check(assets)
