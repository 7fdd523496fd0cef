"""Java CLANS's own cluster detection, run on our edges."""

import json
import subprocess
from pathlib import Path

_MAIN_OPTION = {"convex": "spread", "linkage": "links", "network": "offset"}


def java_clusters(jar, folder, edges, all_settings, repeats=1):
    """For each of the settings: Java's best time in seconds, and its clusters as sorted lists."""
    path = folder / "edges.txt"
    lines = map("{} {} {:.9g}\n".format, edges.first.tolist(), edges.second.tolist(), edges.attraction.tolist())
    path.write_text(f"{edges.size}\n{''.join(lines)}")
    calls = [f"{each.method},{getattr(each, _MAIN_OPTION[each.method])},{each.min_size}" for each in all_settings]
    command = ["java", "-cp", jar, Path(__file__).with_name("JavaClusters.java"), path, str(repeats), *calls]
    output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=500).stdout
    results = (line.split(" ", 1) for line in output.splitlines())
    return [(float(seconds), list(map(sorted, json.loads(clusters)))) for seconds, clusters in results]
