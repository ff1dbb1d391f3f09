// Runs one line of cases.txt on the driver that the loader finds, and prints what it cost as JSON.
#pragma once

#include "../../rtcheck/src/harness.h"

struct Case {
  std::string job;
  uint32_t count;
  Options options;
};

// Gives the program's exit status.
int runCase(int argc, char** argv, Result (*run)(const Case&));
