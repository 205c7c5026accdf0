package dev.miniwal.simdisk.internal.store;

import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Profile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One state that a power cut can leave: first it settles the names, then the content of each file that has one. */
public final class Aftermath {
    /** Never changed, so that the losses can be worked out only if someone asks. */
    private final Volume before;

    private final List<NameChange> lostNames;
    private final SortedMap<Name, Long> names = new TreeMap<>();
    private final SortedMap<Long, String> paths = new TreeMap<>();

    /** A file with several names is here under each. */
    private final SortedMap<String, Long> inodesByPath = new TreeMap<>();

    private final Map<Long, Outcome<Content>> contents = new HashMap<>();

    private Aftermath(Volume before, List<NameChange> lostNames) {
        this.before = before;
        this.lostNames = lostNames;
        keepReachable(Volume.ROOT, "", before.names().without(lostNames));
    }

    /** The distinct states that this fate leads to. The volume is left as it is. */
    public static List<Aftermath> of(Volume volume, Fate fate) {
        return ofFrozen(volume.fork(), fate);
    }

    /** The same, for a volume that will never change again. */
    public static List<Aftermath> ofFrozen(Volume before, Fate fate) {
        Map<Long, List<Outcome<Content>>> outcomesByFile = new HashMap<>();
        Set<Long> seen = new HashSet<>();
        List<List<NameChange>> nameOutcomes = lostNames(before, fate);
        List<Aftermath> states = new ArrayList<>();
        for (List<NameChange> lost : nameOutcomes) {
            List<Aftermath> combinations = new Aftermath(before, lost).withEachContent(outcomesByFile, fate);
            for (Aftermath state : combinations) {
                if (nameOutcomes.size() == 1 || seen.add(state.fingerprint())) {
                    states.add(state);
                }
            }
            fate.checkCount(states.size());
        }
        return states;
    }

    /** A new volume in this state, with everything durable. */
    public Volume volume() {
        List<Inode> inodes = new ArrayList<>();
        paths.forEach((number, path) -> {
            Inode inode = before.inode(number).copy();
            inode.path = path.isEmpty() ? "/" : path;
            inode.linked = true;
            inode.setState(FileState.synced(contentOf(number)));
            inodes.add(inode);
        });
        return before.with(new Namespace(names), inodes);
    }

    public List<Loss> losses() {
        Stream<Loss> ofNames = Stream.concat(
                lostNames.stream().map(change -> new Loss(change.operation(), Loss.Kind.UNSYNCED)),
                before.names().forsaken().stream().map(change -> new Loss(change.operation(), Loss.Kind.SYNC_FAILED)));
        Stream<Loss> ofData = before.inodes().stream()
                .filter(inode -> inode.linked || paths.containsKey(inode.number()))
                .flatMap(inode -> FileCrash.losses(inode.state(), contentOf(inode.number())).stream());
        return Stream.concat(ofNames, ofData)
                .sorted(Comparator.comparingLong(loss -> loss.operation().number()))
                .toList();
    }

    /** What {@link Fate.Chosen} must lose to come to this state. */
    public List<Piece> lostPieces() {
        return Stream.concat(
                        lostNames.stream().map(change -> Piece.metadata(change.operation())),
                        contents.values().stream().flatMap(outcome -> outcome.lost().toList().stream()))
                .toList();
    }

    /** The state that loses these pieces in place of this one's. */
    public Aftermath losing(List<Piece> pieces) {
        return ofFrozen(before, new Fate.Chosen(pieces)).get(0);
    }

    private static List<List<NameChange>> lostNames(Volume volume, Fate fate) {
        List<NameChange> changes = volume.names().pending();
        fate.nextSubject(changes.size());
        if (volume.profile() != Profile.STRICT) {
            return fate.prefixes(changes.stream().map(NameChange::operation).toList()).stream()
                    .map(kept -> changes.subList(kept, changes.size()))
                    .toList();
        }
        List<List<NameChange>> outcomes = List.of(List.of());
        for (NameChange change : changes) {
            outcomes = fate.decide(
                    Piece.metadata(change.operation()),
                    outcomes,
                    lost -> lost.stream().anyMatch(change::dependsOn) ? plus(lost, change) : lost,
                    lost -> plus(lost, change));
        }
        return outcomes;
    }

    private static List<NameChange> plus(List<NameChange> changes, NameChange change) {
        List<NameChange> longer = new ArrayList<>(changes);
        longer.add(change);
        return longer;
    }

    /** A directory that loses its name takes all that is in it along. */
    private void keepReachable(long inode, String path, SortedMap<Name, Long> entries) {
        paths.put(inode, path);
        inodesByPath.put(before.inode(inode).isDirectory() ? path + "/" : path, inode);
        Namespace.entriesOf(inode, entries).forEach((name, child) -> {
            names.put(name, child);
            keepReachable(child, path + "/" + name.text(), entries);
        });
    }

    private List<Aftermath> withEachContent(Map<Long, List<Outcome<Content>>> outcomesByFile, Fate fate) {
        List<Aftermath> states = new ArrayList<>(List.of(this));
        for (long file : paths.keySet()) {
            List<Outcome<Content>> outcomes = outcomesByFile.computeIfAbsent(
                    file, number -> FileCrash.outcomes(before.inode(number).state(), before.profile(), fate));
            fate.checkCount((long) states.size() * outcomes.size());
            for (Aftermath state : List.copyOf(states)) {
                state.contents.put(file, outcomes.get(0));
                outcomes.stream().skip(1).forEach(content -> states.add(state.butWith(file, content)));
            }
        }
        return states;
    }

    private Aftermath butWith(long file, Outcome<Content> content) {
        Aftermath other = new Aftermath(before, lostNames);
        other.contents.putAll(contents);
        other.contents.put(file, content);
        return other;
    }

    private Content contentOf(long inode) {
        Outcome<Content> outcome = contents.get(inode);
        return outcome == null ? Content.EMPTY : outcome.value();
    }

    /** A hash of the paths and their bytes, which are all that a program could tell this state by. */
    public long fingerprint() {
        long hash = 0;
        for (Map.Entry<String, Long> file : inodesByPath.entrySet()) {
            hash = Polynomial.then(hash, Polynomial.of(StandardCharsets.UTF_8.encode(file.getKey())));
            hash = Polynomial.then(hash, contentOf(file.getValue()).fingerprint());
        }
        return hash;
    }
}
