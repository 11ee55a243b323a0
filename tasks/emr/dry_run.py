"""`--dry-run`, which answers before any task is scheduled."""

import json
import sys
from typing import TYPE_CHECKING, Any

from phrasemill.errors import OptionError, PhrasemillError
from phrasemill.options import truth
from tasks.parameters import Option

if TYPE_CHECKING:
    from tasks.options.running import RunOptions


class DryRunFlag(Option[bool]):
    def __init__(self, meaning: str) -> None:
        super().__init__(truth, "0|1", meaning, unparse=lambda wanted: str(int(wanted)), default="0")

    def __set_name__(self, owner: Any, name: str) -> None:
        super().__set_name__(owner, name)
        owner.run_hooks.append(_print_requests)

    def _parser_kwargs(self, param_name: str, task_name: str | None = None) -> dict[str, Any]:
        return {**super()._parser_kwargs(param_name, task_name), "nargs": "?", "const": "1"}


def _print_requests(root: "RunOptions") -> None:
    if not root.dry_run:
        return
    from tasks.emr.twins import Twins
    from tasks.options.running import refusal

    try:
        if root.engine != "emr":
            raise OptionError("--dry-run shows what --engine emr would ask of AWS, and goes with no other engine")
        twins = Twins(root)
    except PhrasemillError as error:
        raise refusal(error) from None
    launch = twins.launch
    uploads = [local.address for goal in twins.goals for local in goal.local_inputs.values()]
    uploads += [launch.dependencies, launch.file("bundle.zip")]
    method, request = launch.request()
    print(json.dumps({"upload": list(dict.fromkeys(uploads)), method: request}, indent=2))
    print("Dry run: nothing was uploaded or started.", file=sys.stderr)
    sys.exit(0)
