#!/bin/sh
# One task of a Slurm job array: runs one shard, and leaves its result in the folder RESULTS.
#
#   sbatch --array=1-100 array.sh 100 RESULTS solve big.toml --count
#   sbatch --array=1-100 array.sh 100 RESULTS batch puzzles --time-limit 60s
#   gordian merge RESULTS/*
#
# The number of shards is an argument, so that --array=7,31 runs just those two again.
# GORDIAN names the program, if it is not on the PATH.
#
#SBATCH --job-name=gordian
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

usage() {
    echo "usage: sbatch --array=1-SHARDS array.sh SHARDS RESULTS solve|batch ARGUMENT..." >&2
    exit 2
}

if [ $# -lt 4 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then usage; fi
shards=$1 results=$2 command=$3
shift 3
result=$results/$SLURM_ARRAY_TASK_ID-of-$shards

# A task sees every core of its node, and not only those that it was given.
set -- "${GORDIAN:-gordian}" "$command" \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"

mkdir -p "$results"
case $command in
solve) exec "$@" --json >"$result.json" ;;
batch) exec "$@" --out "$result.jsonl" --resume ;;
*) usage ;;
esac
