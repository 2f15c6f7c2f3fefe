"""What the map holds of a repository, for `map status` and `map build`."""

from collections import Counter

from codemap.code_map import CodeMap
from reports.commands.map import Status
from service.map.gaps import fault_notes, without_grammar
from service.map.grammars import broken_grammars
from service.map.rows import display_path


def status(code_map: CodeMap, parsed: int | None = None) -> Status:
    index, store = code_map.index, code_map.index.store
    faults = {path: store.fault(index.key(path)) for path in index.paths}
    uncached = [path for path, fault in faults.items() if fault is None]
    if parsed is None:
        broken = list(broken_grammars(store.registry, set(filter(None, map(store.registry.entry_of, uncached)))))
    else:
        broken = list(
            fault_notes({path: index.file(path).facts.fault for path in uncached if path not in index.absent})
        )
    return Status(
        files=len(faults),
        cached=sum(fault is not None for fault in faults.values()),
        parsed=parsed,
        languages=dict(Counter(language.name for language in index.paths.values()).most_common()),
        incomplete=(*fault_notes(faults), *broken, *without_grammar(index)),
        cache=display_path(str(store.path)) if store.persistent else None,
        cache_bytes=store.size(),
    )
