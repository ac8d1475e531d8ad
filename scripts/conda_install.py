"""Installs conda-forge packages where there is no micromamba: conda_install.py FOLDER PACKAGE..."""

import asyncio
import sys

import rattler


async def install(folder: str, *packages: str) -> None:
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=False)


asyncio.run(install(*sys.argv[1:]))
