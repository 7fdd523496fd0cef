// Runs Java CLANS's cluster detection on given edges: java -cp clans.jar JavaClusters.java EDGES REPEATS CALL...
// EDGES is the node count, then "first second attraction" for each edge. A CALL is convex,F,M or linkage,K,M
// or network,OFFSET,M. Each call prints one line: its best time in seconds, then its clusters.

import clans.algorithms.ClusterDetection;
import clans.model.SequenceCluster;
import clans.model.proteins.MinimalAttractionValue;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

public class JavaClusters {
    public static void main(String[] arguments) throws Exception {
        List<String> lines = Files.readAllLines(Path.of(arguments[0]));
        int size = Integer.parseInt(lines.get(0));
        MinimalAttractionValue[] edges = lines.stream().skip(1).map(JavaClusters::edge)
            .toArray(MinimalAttractionValue[]::new);
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        for (String call : Arrays.copyOfRange(arguments, 2, arguments.length)) {
            long best = Long.MAX_VALUE;
            List<SequenceCluster> clusters = List.of();
            for (int repeat = 0; repeat < Integer.parseInt(arguments[1]); repeat++) {
                long start = System.nanoTime();
                clusters = detect(call.split(","), edges, size);
                best = Math.min(best, System.nanoTime() - start);
            }
            out.println(best / 1e9 + " " + clusters.stream().map(each -> Arrays.toString(each.members)).toList());
        }
    }

    static MinimalAttractionValue edge(String line) {
        String[] cells = line.split(" ");
        return new MinimalAttractionValue(
            Integer.parseInt(cells[0]), Integer.parseInt(cells[1]), Float.parseFloat(cells[2]));
    }

    static List<SequenceCluster> detect(String[] call, MinimalAttractionValue[] edges, int size) {
        int minSize = Integer.parseInt(call[2]);
        return switch (call[0]) {
            case "convex" -> ClusterDetection.getConvex(edges, Float.parseFloat(call[1]), minSize, size, 1);
            case "linkage" -> linkage(edges, Integer.parseInt(call[1]), minSize, size);
            default -> ClusterDetection.getnetwork(
                edges, minSize, !call[1].equals("none"), call[1].equals("pairs"), size, 100);
        };
    }

    static List<SequenceCluster> linkage(MinimalAttractionValue[] edges, int links, int minSize, int size) {
        if (links < 2) {
            return ClusterDetection.getlinkage(edges, links, minSize, size);
        }
        // It never returns once all linked nodes are used. A lone edge, which joins no cluster, prevents that.
        MinimalAttractionValue[] padded = Arrays.copyOf(edges, edges.length + 1);
        padded[edges.length] = new MinimalAttractionValue(size, size + 1, 1);
        return ClusterDetection.getlinkage(padded, links, minSize, size + 2);
    }
}
