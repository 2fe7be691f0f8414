"""Ask a causal or seq2seq model the same question about many sentences."""

import copy
import warnings
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import Any

import torch
import transformers
from transformers.cache_utils import DynamicCache, DynamicLayer

from wslabel.errors import WslabelError
from wslabel.model.encoder import cached_or_downloaded
from wslabel.model.hardware import best_device
from wslabel.model.progress import Progress

# Early releases of transformers 5 know this argument by no other name.
warnings.filterwarnings("ignore", "`past_key_values` is deprecated", module=__name__)

_BATCH = 16
_SPARE_SUBWORDS = 8  # for separators, as an answer otherwise copies from its sentence

Exchange = tuple[str, str]  # a sentence and its answer


class LanguageModel:
    def __init__(self, name: str, local_files_only: bool) -> None:
        options: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
        self._is_causal = not transformers.AutoConfig.from_pretrained(
            name, **options
        ).is_encoder_decoder
        kind = "AutoModelForCausalLM" if self._is_causal else "AutoModelForSeq2SeqLM"
        self._device = best_device()
        dtype = torch.float32 if self._device.type == "cpu" else "auto"
        network = getattr(transformers, kind).from_pretrained(name, dtype=dtype, **options)
        self._network = network.to(self._device).eval()
        self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, **options)
        ends = torch.tensor(network.generation_config.eos_token_id or []).ravel().tolist()
        pieces = self._tokenizer.batch_decode([[id_] for id_ in range(len(self._tokenizer))])
        self._stops = [*ends, *(id_ for id_, piece in enumerate(pieces) if "\n" in piece)]
        self._padding = self._tokenizer.pad_token_id or 0

    def answer(
        self, instruction: str, shown: Sequence[Exchange], sentences: list[str]
    ) -> list[str]:
        """The first line of what the model says of each sentence, decoded greedily."""
        prompts = [self._prompt(instruction, shown, sentence) for sentence in sentences]
        order = sorted(range(len(prompts)), key=lambda number: len(prompts[number]))
        answers: dict[int, str] = {}
        batches = [order[first : first + _BATCH] for first in range(0, len(order), _BATCH)]
        with torch.inference_mode(), Progress("Asking", len(batches)) as progress:
            self._check_length(prompts[order[-1]], sentences[order[-1]])
            shared, memory = self._read_once(prompts)
            for batch in batches:
                rooms = [self._room(sentences[number]) for number in batch]
                said = self._generate([prompts[n] for n in batch], shared, memory, rooms)
                answers.update(zip(batch, said))
                progress.advance()
        return [answers[number].strip().partition("\n")[0] for number in range(len(prompts))]

    def _prompt(self, instruction: str, shown: Sequence[Exchange], sentence: str) -> list[int]:
        if not self._tokenizer.chat_template:
            turns = "".join(f"Sentence: {asked}\nPhrases: {said}\n\n" for asked, said in shown)
            text = f"{instruction}\n\n{turns}Sentence: {sentence}\nPhrases:"
            return self._tokenizer(text, verbose=False).input_ids
        lines = [line for asked, said in shown for line in (f"Sentence: {asked}", said)]
        lines.append(f"Sentence: {sentence}")
        lines[0] = f"{instruction}\n\n{lines[0]}"  # not every model takes a system message
        chat = [{"role": ["user", "assistant"][n % 2], "content": c} for n, c in enumerate(lines)]
        return self._tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, enable_thinking=False, return_dict=False
        )

    def _room(self, sentence: str) -> int:
        return len(self._tokenizer.tokenize(sentence)) + _SPARE_SUBWORDS

    def _check_length(self, prompt: list[int], sentence: str) -> None:
        needed = len(prompt) + self._is_causal * self._room(sentence)
        if needed > (most := getattr(self._network.config, "max_position_embeddings", needed)):
            raise WslabelError(
                f"the prompt needs {needed:,} subwords, and the model takes {most:,}. "
                "Give fewer `shots`, or shorter examples."
            )

    def _read_once(self, prompts: list[list[int]]) -> tuple[int, Any]:
        """How many subwords all prompts begin with, and the model's memory of them."""
        columns = zip(*(prompt[:-1] for prompt in prompts))
        shared = [column[0] for column in takewhile(lambda column: len({*column}) == 1, columns)]
        if self._is_causal and shared:
            opening = torch.tensor([shared], device=self._device)
            read = self._network.base_model(opening, use_cache=True)
            memory = next((part for part in read.values() if type(part) is DynamicCache), None)
            # Only plain attention can skip the padding that then comes after the shared part.
            if memory is not None and all(type(own) is DynamicLayer for own in memory.layers):
                return len(shared), memory
        return 0, None

    def _generate(
        self, prompts: list[list[int]], shared: int, memory: Any, rooms: list[int]
    ) -> list[str]:
        width = max(map(len, prompts))
        cut, opening = (shared, width) if self._is_causal else (width, 1)
        rows = [[*p[:cut], *[-1] * (width - len(p)), *p[cut:]] for p in prompts]
        subwords = torch.tensor(rows, device=self._device)
        if memory is not None:
            (memory := copy.deepcopy(memory)).batch_repeat_interleave(len(prompts))
        written = self._network.generate(
            input_ids=subwords.where(subwords >= 0, self._padding),
            attention_mask=(subwords >= 0).long(),
            past_key_values=memory,
            do_sample=False,
            num_beams=1,
            repetition_penalty=1.0,  # copying is the task
            no_repeat_ngram_size=0,
            max_length=opening + max(rooms),
            eos_token_id=self._stops,
            pad_token_id=self._padding,
        )
        own = [row[opening : opening + room] for row, room in zip(written.tolist(), rooms)]
        return self._tokenizer.batch_decode(own, skip_special_tokens=True)


@cache
def load_language_model(name: str) -> LanguageModel:
    return cached_or_downloaded(name, LanguageModel)
