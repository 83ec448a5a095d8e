"""CPU time and peak memory of `airpath log` on a log repeated up to 300 MB.

Usage: python benchmarks/log_reading.py LOG
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

SIZES_MB = (75, 150, 300)


def main(source: Path) -> None:
    data = source.read_bytes()
    print("size_mb  cpu_s  peak_mb")
    with TemporaryDirectory() as folder:
        path = Path(folder) / source.name
        for size_mb in SIZES_MB:
            with path.open("wb") as file:
                while file.tell() < size_mb * 10**6:
                    file.write(data)
            command = [sys.executable, "-m", "airpath", "log", path, "--json"]
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit(f"airpath log failed on {size_mb} MB")
            cpu_s, peak_mb = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
            print(f"{path.stat().st_size / 1e6:7.0f}  {cpu_s:5.1f}  {peak_mb:7.0f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
