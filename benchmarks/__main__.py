"""Run every benchmark, or those named: python -m benchmarks [NAME...]"""

import subprocess
import sys

SPEED = [
    "measures",
    "image_memory",
    "swarm",
    "scores",
    "deep",
    "commands",
    "participant",
    "load",
    "load.stalls",
    "pages",
    "api",
    "actions",
    "exports",
    "operations",
]
ACCURACY = [
    "measures_agreement",
    "reliability",
    "accuracy",
    "intervals",
    "copies",
    "coverage",
    "significance",
]

failed = []
for name in sys.argv[1:] or SPEED + ACCURACY:
    print(f"\n## {name}", flush=True)
    if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]):
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
