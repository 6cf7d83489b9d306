import java.io.*;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.*;

/** Does what contest programs commonly do. The classes that this loads go into the class-data archive. */
public class Rehearsal {
    private static final String INPUT = "3 -4 2.5 word\nthe rest\n";
    private static final PrintStream OUT = new PrintStream(new ByteArrayOutputStream());
    /** Kotlin's are named, so that no Kotlin has to be compiled. Their superclasses come with them. */
    private static final String KOTLIN_CLASSES = "Unit Pair Triple TuplesKt LazyKt jvm.internal.Intrinsics"
        + " jvm.internal.Lambda jvm.internal.Ref$IntRef jvm.internal.Ref$ObjectRef jvm.functions.Function0"
        + " jvm.functions.Function1 jvm.functions.Function2 io.ConsoleKt io.LineReader io.TextStreamsKt"
        + " text.StringsKt text.CharsKt text.Charsets text.Regex text.DelimitedRangesSequence"
        + " collections.CollectionsKt collections.ArraysKt collections.ArraysUtilJVM collections.MapsKt"
        + " collections.SetsKt collections.ArrayDeque collections.EmptyList collections.IntIterator"
        + " sequences.SequencesKt comparisons.ComparisonsKt ranges.RangesKt ranges.IntRange"
        + " ranges.IntProgressionIterator internal.ProgressionUtilKt math.MathKt random.Random";

    public static void main(String[] arguments) throws Exception {
        read();
        write(arguments.length, 1L << 40, "text", 'c');
        collect();
        Thread deep = new Thread(null, () -> OUT.println(new BigInteger("7").pow(40)), "deep", 1 << 20);
        deep.start();
        deep.join();
        for (String name : KOTLIN_CLASSES.split(" ")) {
            try {
                Class.forName("kotlin." + name);
            } catch (ClassNotFoundException absent) {
                // Java has none of them, and another version of Kotlin may lack some.
            }
        }
        System.out.println("rehearsed");
        System.exit(0);
    }

    private static InputStream input() {
        return new ByteArrayInputStream(INPUT.getBytes());
    }

    private static void read() throws IOException {
        Scanner scanner = new Scanner(new BufferedInputStream(input()));
        OUT.println(scanner.hasNextInt() ? scanner.nextInt() + scanner.nextLong() + scanner.nextDouble() : 0);
        OUT.println(scanner.hasNext() ? scanner.next() : scanner.nextLine());
        OUT.println(scanner.hasNextLine() ? scanner.nextLine() : "");
        scanner.close();
        BufferedReader reader = new BufferedReader(new InputStreamReader(input()));
        OUT.println(Integer.parseInt(new StringTokenizer(reader.readLine()).nextToken()));
        OUT.println(reader.readLine().trim().replaceAll("[a-c]\\d*", "").split("\\s+").length);
        OUT.println(new StreamTokenizer(new InputStreamReader(new DataInputStream(input()))).nextToken());
    }

    /** Each shape of concatenation has its own generated code, which the archive keeps too. */
    private static void write(int small, long large, String text, char letter) {
        PrintWriter writer = new PrintWriter(new BufferedWriter(new OutputStreamWriter(OUT)));
        writer.println(small + "");
        writer.println(small + "\n");
        writer.println(text + "\n");
        writer.println("? " + small);
        writer.println("! " + large);
        writer.println("! " + text);
        writer.println(text + letter);
        writer.println(text + small);
        writer.println(small + " " + small);
        writer.println("? " + small + " " + small);
        writer.println("? " + large + " " + large);
        writer.println("? " + small + " " + small + " " + small + "\n");
        writer.printf("%d %s %.3f%n", small, text, 0.5);
        writer.println(String.join(" ", text, new BigDecimal("1.5").toString()));
        writer.close();
    }

    private static void collect() {
        List<Integer> list = new ArrayList<>(Arrays.asList(3, new Random(1).nextInt(), 2));
        list.add(ThreadLocalRandom.current().nextInt(9));
        Collections.shuffle(list);
        Collections.sort(list);
        list.sort((first, second) -> Integer.compare(second, first));
        list.sort(Comparator.comparingInt((Integer value) -> value).thenComparing(Comparator.reverseOrder()));
        List<Collection<Integer>> collections = Arrays.asList(new ArrayDeque<>(list), new LinkedList<>(list),
            new PriorityQueue<>(list), new TreeSet<>(list), new HashSet<>(list), new LinkedHashSet<>(list), new Stack<>());
        collections.forEach(OUT::println);
        Map<Integer, Integer> counts = new HashMap<>();
        list.forEach(value -> counts.merge(value, 1, Integer::sum));
        OUT.println(new TreeMap<>(counts).headMap(3));
        int[] numbers = Arrays.stream("2 1".split(" ")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        OUT.println(IntStream.range(0, 3).filter(index -> index > 0).map(index -> index + 1).sum());
        OUT.println(Arrays.stream(numbers).boxed().map(String::valueOf).collect(Collectors.joining(" ")));
        OUT.println(list.stream().sorted().collect(Collectors.toList()));
        OUT.println(new BitSet(9));
    }
}
