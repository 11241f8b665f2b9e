"""Trains a LoRA adapter with TRL on the folder that `unrepeat train` laid out. Reports as JSON lines."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerBase, TrainerCallback, set_seed
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

Record = dict[str, Any]
IGNORED = -100


def report(**event: Any) -> None:
    if os.environ.get("RANK", "0") == "0":
        print(json.dumps(event), flush=True)


def read_lines(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


class Progress(TrainerCallback):
    def on_log(self, args: Any, state: Any, control: Any, logs: Record, **_: Any) -> None:
        if "loss" in logs:
            report(event="step", step=state.global_step, steps=state.max_steps, loss=str(logs["loss"]))

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        (Path(args.output_dir) / f"checkpoint-{state.global_step}" / "whole").touch()


def labelled(row: Record, tokenizer: PreTrainedTokenizerBase) -> Record:
    """Puts the loss on the assistant's turns. TRL's own way needs marks that most chat templates lack."""
    turns = row.get("messages") or row["prompt"] + row["completion"]

    def tokens(count: int, **options: bool) -> list[int]:
        return tokenizer.apply_chat_template(turns[:count], return_dict=False, **options)

    ids = tokens(len(turns))
    labels = [IGNORED] * len(ids)
    for at, turn in enumerate(turns):
        if turn["role"] == "assistant":
            reply = slice(len(tokens(at, add_generation_prompt=True)), len(tokens(at + 1)))
            if ids[: reply.stop] != tokens(at + 1):
                sys.exit("This base's chat template rewrites earlier turns. Choose another base or recipe.")
            labels[reply] = ids[reply]
    return {"input_ids": ids, "labels": labels}


@torch.no_grad()
def losses(model: PeftModel, rows: list[Record]) -> list[Record]:
    batches = ({name: torch.tensor([values], device=model.device) for name, values in row.items()} for row in rows)
    return [
        {"mean": model(**batch).loss.item(), "tokens": int((batch["labels"] != IGNORED).sum())} for batch in batches
    ]


def losses_at_start(model: PeftModel, rows: list[Record], job: Record) -> list[Record]:
    if "from" in job:
        model.load_adapter(job["from"], "start")
        model.set_adapter("start")
        return losses(model, rows)
    with model.disable_adapter():
        return losses(model, rows)


def chosen_device(wanted: str) -> str:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    device = next(name for name, there in present.items() if there) if wanted == "auto" else wanted
    if not present[device]:
        sys.exit(f"PyTorch finds no {device} device here. Leave out --device, or check the driver.")
    return device


def has_bfloat16(device: str) -> bool:
    """On a processor without these instructions, PyTorch would imitate them, which is slower than 32 bits."""
    if device == "cpu":
        return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return device == "cuda" and torch.cuda.is_bf16_supported()


def arguments(job: Record, folder: Path, device: str) -> Record:
    return {
        "output_dir": str(folder / "checkpoints"),
        "use_cpu": device == "cpu",
        "bf16": has_bfloat16(device),
        "gradient_checkpointing": device == "cuda",
        "deepspeed": str(Path(__file__).with_name("zero3.json")) if job["gpus"] > 1 else None,
        "learning_rate": job["learningRate"],
        "warmup_steps": 0.05,
        "num_train_epochs": job["epochs"],
        "max_steps": job.get("maxSteps", -1),
        "per_device_train_batch_size": 1,
        "gradient_accumulation_steps": job["batchSize"],
        "max_length": None,  # The rows were fitted already, and a cut would fall on the target.
        "seed": job["seed"],
        "logging_steps": 1,
        "save_steps": 0.1,
        "save_total_limit": 2,
        "disable_tqdm": True,
        "report_to": "none",
    }


def adapted(job: Record, dtype: torch.dtype) -> PeftModel:
    set_seed(job["seed"])
    base = AutoModelForCausalLM.from_pretrained(job["base"], dtype=dtype)
    if base.config.model_type not in job["architectures"]:
        sys.exit(f"The base is a {base.config.model_type} model. Name a Llama or SmolLM3, or a Qwen with --gguf.")
    autocast = job["gpus"] == 1  # ZeRO-3 cannot mix a 32-bit adapter with a 16-bit base.
    if "from" in job:
        return PeftModel.from_pretrained(base, job["from"], is_trainable=True, autocast_adapter_dtype=autocast)
    lora = LoraConfig(r=job["rank"], lora_alpha=2 * job["rank"], target_modules="all-linear", task_type="CAUSAL_LM")
    return get_peft_model(base, lora, autocast_adapter_dtype=autocast)


def last_checkpoint(folder: Path) -> str | None:
    """One that a kill cut short is passed over."""
    whole = [mark.parent for mark in folder.glob("checkpoints/checkpoint-*/whole")]
    return str(max(whole, key=lambda path: int(path.name.split("-")[1]))) if whole else None


def main(folder: Path) -> None:
    job = json.loads((folder / "job.json").read_text(encoding="utf-8"))
    device = chosen_device(job["device"])
    report(event="device", device=device)
    tokenizer = AutoTokenizer.from_pretrained(job["base"])
    rows = read_lines(folder / "data" / "train.jsonl")
    if "chosen" in rows[0]:
        trainer_class, config = DPOTrainer, DPOConfig(**arguments(job, folder, device))
    else:
        trainer_class, config = SFTTrainer, SFTConfig(**arguments(job, folder, device))
        rows = [labelled(row, tokenizer) for row in rows]

    # ZeRO-3 shards a model as it loads only if the config came first.
    model = adapted(job, torch.bfloat16 if config.bf16 else torch.float32)
    trainer = trainer_class(
        model, args=config, train_dataset=Dataset.from_list(rows), processing_class=tokenizer, callbacks=[Progress()]
    )
    trainer.train(resume_from_checkpoint=last_checkpoint(folder))
    trainer.save_model(str(folder / "adapter"))

    report(event="scoring")
    scored = [labelled(row, tokenizer) for row in read_lines(folder / "scored.jsonl")]
    model.eval()
    trained = losses(model, scored)
    base = losses_at_start(model, scored, job)
    if trainer.is_world_process_zero():
        model.config.to_json_file(folder / "adapter" / "base_config.json", use_diff=False)
        result = {"device": device, "steps": trainer.state.global_step, "base": base, "trained": trained}
        (folder / "result.part").write_text(json.dumps(result), encoding="utf-8")
        (folder / "result.part").replace(folder / "result.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
