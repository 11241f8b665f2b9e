"""GEPA's side of gepa.ts."""

import json
import sys
from typing import Any

import gepa
from gepa.core.adapter import EvaluationBatch

Json = dict[str, Any]
Candidate = dict[str, str]

parent, sys.stdout = sys.stdout, sys.stderr
ground: Json = json.loads(input())
proposals: list[str] = []


def ask(**request: Any) -> Json:
    print(json.dumps(request), file=parent, flush=True)
    return json.loads(input())


def reflect(prompt: str) -> str:
    proposals.append(ask(prompt=prompt)["text"])
    return proposals[-1]


class Adapter:
    propose_new_texts = None

    def evaluate(self, batch: list[str], candidate: Candidate, capture_traces: bool = False) -> EvaluationBatch:
        rollouts = ask(tasks=batch, instructions=candidate["instructions"])["rollouts"]
        scores = [float(rollout["passed"]) for rollout in rollouts]
        return EvaluationBatch(rollouts, scores, rollouts if capture_traces else None)

    def make_reflective_dataset(
        self, candidate: Candidate, eval_batch: EvaluationBatch, components_to_update: list[str]
    ) -> dict[str, list[Json]]:
        records = [
            {"Inputs": one["input"], "Generated Outputs": one["transcript"], "Feedback": one["feedback"]}
            for one in eval_batch.trajectories or []
        ]
        return {"instructions": records}


result = gepa.optimize(
    seed_candidate={"instructions": ground["instructions"]},
    trainset=ground["train"],
    valset=ground["validation"],
    adapter=Adapter(),
    reflection_lm=reflect,
    stop_callbacks=lambda state: ask()["left"] <= 0,
    seed=1,
)
notes = {"attempts": result.total_metric_calls, "proposals": len(proposals), "validation": result.val_aggregate_scores}
print(json.dumps({"instructions": result.best_candidate["instructions"], "notes": notes}), file=parent)
