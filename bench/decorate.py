#!/usr/bin/env python3
"""Times DECORATE over the vote of four in oncoprop and in Weka, on the same tables, one after the other.

Needs cargo, a JDK and Weka 3.6 (Debian: apt-get install --no-install-recommends weka default-jdk-headless).
Each side fits once for each seed on one thread. The first fit warms it up and is left out.
"""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TABLES = ("wdbc", "genes")
MEASURES = ("fit_s", "score_s", "bytes", "auroc")

# Prints the same measures as the Rust example `time_decorate`.
WEKA_DRIVER = """
import java.io.*;
import weka.classifiers.*;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.functions.SMO;
import weka.classifiers.meta.*;
import weka.classifiers.trees.*;
import weka.core.Instances;

public class Driver {
    static Instances read(String path) throws IOException {
        Instances table = new Instances(new FileReader(path));
        table.setClassIndex(table.numAttributes() - 1);
        return table;
    }

    public static void main(String[] arguments) throws Exception {
        Instances train = read(arguments[0]), test = read(arguments[1]);
        for (int seed = 1; seed <= Integer.parseInt(arguments[2]); seed++) {
            RandomForest forest = new RandomForest();
            forest.setNumTrees(100);
            Vote vote = new Vote();
            vote.setClassifiers(new Classifier[] {new NaiveBayes(), new SMO(), new J48(), forest});
            Decorate model = new Decorate();
            model.setClassifier(vote);
            model.setDesiredSize(15);
            model.setNumIterations(50);
            model.setArtificialSize(1);
            model.setSeed(seed);

            long start = System.nanoTime();
            model.buildClassifier(train);
            long fitted = System.nanoTime();
            Evaluation evaluation = new Evaluation(train);
            evaluation.evaluateModel(model, test);
            long scored = System.nanoTime();

            ByteArrayOutputStream saved = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(saved)) {
                out.writeObject(model);
            }
            System.out.println((fitted - start) / 1e9 + " " + (scored - fitted) / 1e9 + " " + saved.size() + " "
                + evaluation.areaUnderROC(1));
        }
    }
}
"""


def medians(command: list[str]) -> list[float]:
    """The median of each measure that the command prints, without its first line."""
    lines = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    runs = [[float(field) for field in line.split()] for line in lines[1:]]
    return [statistics.median(values) for values in zip(*runs, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="holds expected/weka/{wdbc,genes}_{train,test}.{tsv,arff}")
    parser.add_argument("--fits", type=int, default=9, help="timed fits on each table (default: %(default)s)")
    parser.add_argument("--weka", type=Path, default=Path("/usr/share/java/weka.jar"), help="(default: %(default)s)")
    arguments = parser.parse_args()
    folder = arguments.data.resolve() / "expected" / "weka"
    for path in (folder, arguments.weka):
        if not path.exists():
            parser.error(f"{path} does not exist")
    if arguments.fits < 1:
        parser.error("--fits must be at least 1")

    with tempfile.TemporaryDirectory() as scratch:
        driver = Path(scratch, "Driver.java")
        driver.write_text(WEKA_DRIVER)
        cargo = ["cargo", "run", "--quiet", "--release", "-p", "oncoprop-classifiers", "--example", "time_decorate"]
        sides = {
            "oncoprop": (cargo, "tsv"),
            "weka": (["java", "-cp", str(arguments.weka.resolve()), str(driver)], "arff"),
        }
        print("table", "program", *MEASURES, sep="\t")
        for table in TABLES:
            results = {}
            for name, (command, ending) in sides.items():
                files = [str(folder / f"{table}_{part}.{ending}") for part in ("train", "test")]
                results[name] = medians([*command, *files, str(arguments.fits + 1)])
                print(table, name, *(f"{value:.4g}" for value in results[name]), sep="\t", flush=True)
            ratios = (weka / ours for weka, ours in zip(results["weka"][:3], results["oncoprop"][:3], strict=True))
            print(table, "ratio", *(f"{ratio:.0f}" for ratio in ratios), sep="\t")


if __name__ == "__main__":
    main()
