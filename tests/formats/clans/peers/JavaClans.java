import clans.model.ClusterData;
import clans.model.proteins.AminoAcidSequence;
import clans.model.proteins.MinimalHsp;
import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashMap;

/** Opens each file with Java CLANS and saves it as FILE.resaved. Prints the seconds of both, a line a file. */
public class JavaClans {
    public static void main(String[] files) throws Exception {
        PrintStream results = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        for (String file : files) {
            ClusterData map = new ClusterData(
                new MinimalHsp[0], new AminoAcidSequence[0], new String[0], new HashMap<>(), 10, -1, -1, 0, 1,
                false, "", "blastp", false, "makeblastdb", null, new StringBuffer(), file);
            map.nographics = true;
            long start = System.nanoTime();
            map.load_clans_file(file);
            long opened = System.nanoTime();
            map.save_to_file(new File(file + ".resaved"));
            results.println((opened - start) / 1e9 + " " + (System.nanoTime() - opened) / 1e9);
        }
    }
}
