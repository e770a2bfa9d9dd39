"""Packs the built site into the wheel, so that an installed copy needs neither Node nor network."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, str(Path(self.root, "py")))
        from buildsteps.assemble import build_site
        from buildsteps.workspace import SITE, BuildError

        try:
            build_site()
        except BuildError as error:
            sys.exit(str(error))
        if version != "editable":  # An editable install finds the site in the checkout.
            build_data["force_include"][str(SITE)] = "bpelab/site"
