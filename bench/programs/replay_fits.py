"""Makes the recorded fits and predictions directly. Arguments: the plugin's file, and the record."""

import json
import pickle
import runpy
import sys
import time
from typing import Any


def main() -> None:
    classifier = runpy.run_path(sys.argv[1])["classifier"]
    models: dict[int, Any] = {}
    # Starting Python and importing count, as they do in a run. Reading the record does not.
    seconds = time.process_time()
    with open(sys.argv[2], "rb") as calls:
        while calls.peek(1):
            call, number, *arguments = pickle.load(calls)
            start = time.process_time()
            if call == "fit":
                models[number] = classifier(**arguments[0]).fit(*arguments[1:])
            else:
                models[number].predict_proba(*arguments)
            seconds += time.process_time() - start
    print(json.dumps({"seconds": seconds, "fits": len(models)}))


if __name__ == "__main__":
    main()
