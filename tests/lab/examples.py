"""The examples that ansible-doc shows, ready to run."""

import ast

import yaml

from lab.host import REPO


def of_role(name, hosts="gpu_nodes", **variables):
    """The role's example as plays, aimed at these hosts. `variables` replace those of the play."""
    specs = yaml.safe_load((REPO / f"roles/{name}/meta/argument_specs.yml").read_text())
    plays = yaml.safe_load(specs["argument_specs"]["main"]["examples"])
    for play in plays:
        play.update(hosts=hosts, gather_facts=False)
        play.setdefault("vars", {}).update(variables)
    return plays


def of_plugins():
    """The tasks or plays of each module, filter and lookup, by its name."""
    return {
        path.stem: yaml.safe_load(ast.literal_eval(statement.value))
        for kind in ("modules", "filter", "lookup")
        for path in sorted(REPO.glob(f"plugins/{kind}/*.py"))
        for statement in ast.parse(path.read_text()).body
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "EXAMPLES"
    }
