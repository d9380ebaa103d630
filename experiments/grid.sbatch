#!/bin/bash
# Runs one shard of a grid in each task of a job array:
#   sbatch --array=1-16 experiments/grid.sbatch EXPERIMENT.yaml DIR [OPTIONS]
# UBDI names another program than `ubdi`, such as one with your own plugins.
#SBATCH --job-name=ubdi-grid
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=24:00:00
#SBATCH --output=ubdi-grid-%A-%a.log

exec "${UBDI:-ubdi}" grid "$1" -o "$2" "${@:3}" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --threads "$SLURM_CPUS_PER_TASK"
