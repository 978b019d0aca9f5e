"""Solves the MDP on standard input with Storm. Prints the median milliseconds and the value of state 0."""

import json
import statistics
import sys
import time

import stormpy
from stormpy import datastructures, models


def build(rows: list[list[tuple[float, list[int]]]], odds: list[float]) -> models.SparseMdp[float]:
    matrix = datastructures.SparseMatrixBuilder[float](force_dimensions=False, has_custom_row_grouping=True)
    rewards: list[float] = []
    for row in rows:
        matrix.new_row_group(len(rewards))
        for reward, targets in row:
            for target, probability in sorted(zip(targets, odds)):
                matrix.add_next_value(len(rewards), target, probability)
            rewards.append(reward)
    labels = models.StateLabeling(len(rows))
    labels.add_label("init")
    labels.add_label_to_state("init", 0)
    reward_models = {"": models.SparseRewardModel[float](optional_state_action_reward_vector=rewards)}
    return models.SparseMdp[float](models.SparseModelComponents[float](matrix.build(), labels, reward_models))


model = build(*json.load(sys.stdin))
formula = stormpy.parse_properties("Rmax=? [Cdiscount=0.95]")[0]
times: list[float] = []
for _ in range(3):
    start = time.perf_counter()
    result = stormpy.model_checking(model, formula)
    times.append(1000 * (time.perf_counter() - start))
print(json.dumps([statistics.median(times), result[0].value]))
