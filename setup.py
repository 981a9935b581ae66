"""Compile every module that imports Cython's type names. Without a C compiler the same files run as Python."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

RUNTIME = "unhusk._cython"
"""Cython generates this module, so that the others share one copy of its support code and compile and load faster."""

hot = [path for path in sorted(Path("src").rglob("*.py")) if "\nimport cython\n" in path.read_text(encoding="utf-8")]
flags = [] if os.name == "nt" else ["-O3", "-g0", "-fno-math-errno"]
extensions = cythonize(
    [
        Extension(RUNTIME, ["build/_cython.c"], extra_compile_args=flags),
        *(Extension(".".join(path.with_suffix("").parts[1:]), [str(path)], extra_compile_args=flags) for path in hot),
    ],
    build_dir="build",
    shared_utility_qualified_name=RUNTIME,
    compiler_directives={"language_level": 3},
)
for extension in extensions:
    extension.optional = True  # cythonize does not carry this attribute over

setup(ext_modules=extensions, options={"build_ext": {"parallel": os.process_cpu_count()}})
