"""One corpus with its work folder: the parts of the workbench, put together."""

from dataclasses import replace

from filelock import FileLock

from wslabel.corpus.tokenizer import tokenize
from wslabel.errors import WslabelError
from wslabel.patterns import read
from wslabel.workbench.annotation import Annotation
from wslabel.workbench.drafts import Drafts
from wslabel.workbench.examples import Examples
from wslabel.workbench.extractions import Extracting
from wslabel.workbench.gold import Gold
from wslabel.workbench.history import History
from wslabel.workbench.inspection import Inspector
from wslabel.workbench.marks import Marks
from wslabel.workbench.overview import Overview
from wslabel.workbench.review import Review
from wslabel.workbench.rulebook import RuleBook
from wslabel.workbench.run import Run
from wslabel.workbench.scores import Scores
from wslabel.workbench.search import Search
from wslabel.workbench.settings import Settings
from wslabel.workbench.store import Json, JsonFile
from wslabel.workbench.tagged import TaggedCopy
from wslabel.workbench.texts import Texts
from wslabel.workbench.training import Training
from wslabel.workbench.voting import Voting


class Workbench:
    def __init__(self, settings: Settings) -> None:
        settings.check()
        self.settings, folder = settings, settings.folder
        self._is_warming = False
        self.book = RuleBook(settings.rules, folder / "rules.yml", History(folder / "undo.json"))
        corpus = read(
            settings.corpus,
            pipeline=settings.pipeline,
            format=settings.format,
            text_column=settings.text_column,
        )
        if not corpus.token_count:
            raise WslabelError(f"{settings.corpus} has no words. Check it and its text column.")
        settings.make_folder()

        tagged = TaggedCopy(folder / "tagged", corpus)
        self.texts = texts = Texts(tagged.open(), keep=tagged.save)
        self.voting = Voting(texts, self.book)
        self.search = Search(texts)
        self.marks = Marks(folder / "marks.jsonl", texts)
        self.examples = Examples(folder / "examples.jsonl", folder / "past-examples.jsonl", texts)
        self.inspector = Inspector(texts, Extracting(texts), self.marks)
        drafts = JsonFile(folder / "drafts.json")
        self.drafts = Drafts(drafts, self.examples, self.book, self.inspector, self.locked)
        used = [self.examples.file, self.examples.past, self.marks.file]
        self.gold = Gold(settings.gold, used, texts)
        self.annotation = Annotation(self.gold, folder / "unfinished.jsonl", texts)
        self.overview = Overview(self.voting, self.book, self.marks, self.gold)
        self.run = Run(folder / "trained")
        self.training = Training(settings)
        self.scores = Scores(self.gold, self.book, self.run)
        self.review = Review(self.run, texts, self.voting, self.marks, self.gold)

    def locked(self) -> FileLock:
        """Held while files change, against other tabs and other servers alike."""
        return FileLock(self.settings.folder / ".lock")

    def warm_up(self) -> None:
        """Load the matcher, and tag the corpus, before the first request has to wait for either."""
        self._is_warming = True
        try:
            self.search.page("the", None, 0)
            self.texts.for_synthesis()
            passage = next(self.annotation.passages())
            self.drafts.rehearse(replace(passage, end=passage.first + 1).place)
            tokenize("Gold")  # this imports spaCy
        except WslabelError:
            pass  # the first example will show it
        finally:
            self._is_warming = False

    def state(self) -> Json:
        """What every page shows. A broken file is named in `problems`, and stops nothing else."""
        state: Json = {"rules": 0, "gold": 0, "drafts": [], "problems": []}
        labels: set[str] = set()
        try:
            state |= {"gold": len(self.gold.documents()), "drafts": self.drafts.labels()}
            labels |= {*state["drafts"], *self.annotation.labels(), *self.marks.labels()}
            state["rules"] = sum(rule.enabled for rule in self.book.rules())
            labels |= {rule.label for rule in self.book.rules()}
        except WslabelError as error:
            state["problems"] = [str(error)]
        return state | {
            "labels": sorted(labels),
            "corpus": self.settings.title or self.settings.corpus.resolve().name,
            "documents": len(self.texts.corpus),
            "votes": any(shard.voters for shard in self.texts.corpus.shards),
            "preparing": self.texts.is_growing,
            "warming": self._is_warming,
            "hint": self.settings.hint,
            "model": self.settings.model,
            "training": self.training.status,
        }
