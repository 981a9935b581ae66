"""From a folder of WARC files to Parquet, on this machine or on Slurm. Run it again to finish an interrupted job.

python datatrove_pipeline.py WARC_FOLDER OUTPUT_FOLDER --tasks 8
python datatrove_pipeline.py WARC_FOLDER OUTPUT_FOLDER --tasks 1000 --partition cpu
"""

import argparse
import os

from datatrove.executor import LocalPipelineExecutor, SlurmPipelineExecutor
from datatrove.pipeline.writers import ParquetWriter

from unhusk.integrations.datatrove import Extractor, WarcReader


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("warc_folder", help="a folder, or an fsspec address such as s3://bucket/crawl")
    parser.add_argument("output_folder")
    parser.add_argument("--tasks", type=int, required=True, help="each reads whole files; keep it the same on a rerun")
    parser.add_argument("--partition", help="a Slurm partition; without it the tasks run here")
    arguments = parser.parse_args()

    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each task has one core
    extractor = Extractor(body="markdown")
    pipeline = [
        WarcReader(arguments.warc_folder, glob_pattern="**/*.warc*"),
        extractor,
        ParquetWriter(f"{arguments.output_folder}/data", schema=extractor.schema, expand_metadata=True),
    ]
    job = {"pipeline": pipeline, "tasks": arguments.tasks, "logging_dir": f"{arguments.output_folder}/logs"}
    if arguments.partition:
        SlurmPipelineExecutor(**job, partition=arguments.partition, job_name="unhusk", time="8:00:00").run()
    else:
        LocalPipelineExecutor(**job, workers=min(arguments.tasks, os.process_cpu_count())).run()


if __name__ == "__main__":
    main()
