"""Checks the assets that a component names, as it is given to an entity."""

from collections.abc import Sequence

from talos.assets.store import Assets


def check_assets(component: object, assets: Assets) -> None:
    """Call the component's `check_assets(assets)`, if it has one. That loads its files, or raises `TalosError`."""
    if (check := getattr(component, "check_assets", None)) is not None:
        check(assets)


def check_together(components: Sequence[object], assets: Assets, whole: bool = False) -> None:
    """Call each one's `_check_beside(components, assets, whole)`, if it has one. `whole`: there are no more."""
    for component in components:
        if (check := getattr(component, "_check_beside", None)) is not None:
            check(components, assets, whole)
