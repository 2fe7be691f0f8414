"""The peer of model_speed: transformers' Trainer and pipeline, as its own guide uses them.

python -m experiments.transformers_job train MODEL GOLD FOLDER
python -m experiments.transformers_job predict FOLDER TEXTS OUTPUT
"""

import json
import sys
from pathlib import Path
from typing import Any

import transformers


def train(model: str, gold: str, folder: str) -> None:
    records = _records(gold)
    tags = ["O", *sorted({f"I-{span['label']}" for r in records for span in r["spans"]})]
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)

    def encoded(record: Any) -> dict[str, list[int]]:
        inputs = tokenizer(record["text"], truncation=True, return_offsets_mapping=True)
        labels = [
            next((tags.index(f"I-{s['label']}") for s in record["spans"] if _holds(s, start)), 0)
            if start < end
            else -100
            for start, end in inputs.pop("offset_mapping")
        ]
        return {**inputs, "labels": labels}

    trainer = transformers.Trainer(
        transformers.AutoModelForTokenClassification.from_pretrained(
            model, id2label=dict(enumerate(tags))
        ),
        transformers.TrainingArguments(
            folder, per_device_train_batch_size=16, num_train_epochs=3, save_strategy="no"
        ),
        data_collator=transformers.DataCollatorForTokenClassification(tokenizer),
        train_dataset=[*map(encoded, records)],
        processing_class=tokenizer,
    )
    trainer.train()
    trainer.save_model()


def predict(folder: str, texts: str, output: str) -> None:
    records = _records(texts)
    tag = transformers.pipeline("token-classification", folder, aggregation_strategy="first")
    with Path(output).open("w") as file:
        for record, entities in zip(records, tag([r["text"] for r in records], batch_size=32)):
            spans = [[int(e["start"]), int(e["end"]), e["entity_group"]] for e in entities]
            print(json.dumps({**record, "spans": spans}), file=file)


def _records(path: str) -> list[Any]:
    return [*map(json.loads, Path(path).read_bytes().splitlines())]


def _holds(span: Any, offset: int) -> bool:
    return span["start"] <= offset < span["end"]


if __name__ == "__main__":
    {"train": train, "predict": predict}[sys.argv[1]](*sys.argv[2:])
