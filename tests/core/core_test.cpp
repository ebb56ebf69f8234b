#include <atomic>
#include <chrono>
#include <numeric>
#include <set>
#include <thread>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/context.hpp"
#include "hgcn/core/memo.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/options.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/core/random.hpp"
#include "hgcn/core/text.hpp"
#include "support/errors.hpp"

namespace hgcn {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::message_of;

TEST(Random, SplitsAreRepeatableDistinctAndLeaveTheParentAlone) {
  Random parent(7);
  std::set<std::uint64_t> firsts;
  for (int key = 0; key < 1000; ++key) {
    firsts.insert(parent.split(key).next());
    firsts.insert(parent.split(key).split(key).next());
  }
  EXPECT_EQ(firsts.size(), 2000);
  EXPECT_EQ(parent.split("ab").next(), Random(7).split("ab").next());
  EXPECT_NE(parent.split("ab").next(), parent.split("ba").next());
  EXPECT_EQ(parent.next(), Random(7).next());
}

TEST(Random, ShufflesEvenly) {
  Random random(1);
  std::map<std::vector<int>, int> seen;
  for (int trial = 0; trial < 6000; ++trial) {
    std::vector<int> items = {1, 2, 3};
    random.shuffle(items);
    ++seen[items];
  }
  ASSERT_EQ(seen.size(), 6);
  for (const auto& [order, count] : seen) {
    EXPECT_NEAR(count, 1000, 120);
  }
}

TEST(Parallel, VisitsEachItemOnceWhenNested) {
  std::vector<int> visits(1001);
  parallel_blocks(1001, 64, [&](std::int64_t begin, std::int64_t end) {
    EXPECT_EQ(thread_count(), 1);
    parallel_for(end - begin, [&](std::int64_t i) { ++visits[begin + i]; });
  });
  EXPECT_THAT(visits, Each(1));
}

TEST(Parallel, IdleThreadsJoinANestedLoop) {
  if (thread_count() < 2) {
    GTEST_SKIP() << "there is only one thread";
  }
  std::atomic<int> arrived = 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  const auto wait_for = [&](const auto& condition) {
    while (!condition() && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
    return condition();
  };
  const auto meet = [&](std::int64_t piece) {
    ++arrived;
    EXPECT_TRUE(wait_for([&] { return arrived == 2; }));
    throw InputError(std::to_string(piece));
  };
  run_as_piece([&] {
    ASSERT_TRUE(wait_for([] { return threads_at_hand() > 1; }));
    EXPECT_EQ(message_of([&] { parallel_for(2, meet); }), "0");
  });
}

TEST(Parallel, NestsFromThreadsThatComeAndGo) {
  constexpr int kCallers = 30;
  constexpr int kLoops = 200;
  std::atomic<int> visits = 0;
  const auto many_loops = [&] {
    for (int loop = 0; loop < kLoops; ++loop) {
      parallel_for(4, [&](std::int64_t /*piece*/) { ++visits; });
    }
  };
  for (int caller = 0; caller < kCallers; ++caller) {
    std::thread([&] { run_as_piece(many_loops); }).join();
  }
  EXPECT_EQ(visits, kCallers * kLoops * 4);
}

TEST(Parallel, KeepsToItsLimitOfPiecesAtOnce) {
  std::atomic<int> running = 0;
  std::atomic<int> done = 0;
  const auto work = [&](std::int64_t /*piece*/) {
    EXPECT_EQ(++running, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    --running;
    ++done;
  };
  parallel_for(20, work, 1);
  EXPECT_EQ(done, 20);
}

TEST(Parallel, RethrowsTheLowestFailure) {
  const auto fail_from_three = [](std::int64_t piece) {
    if (piece >= 3) {
      throw InputError(std::to_string(piece));
    }
  };
  EXPECT_EQ(message_of([&] { parallel_for(100, fail_from_three); }), "3");
}

TEST(Memo, ComputesOnceAndForgetsFailures) {
  Memo memo;
  EXPECT_THROW(memo.get("key", []() -> int { throw Cancelled(); }), Cancelled);
  std::atomic<int> calls = 0;
  parallel_for(50, [&](std::int64_t) { EXPECT_EQ(memo.get("key", [&] { return ++calls; }), 1); });
  EXPECT_EQ(calls, 1);
}

TEST(Progress, ReportsAndStopsWhenCancelled) {
  struct StopAtTwo : Monitor {
    void progress(const std::string&, std::int64_t done, std::int64_t) override {
      seen.push_back(done);
    }
    bool cancelled() override { return !seen.empty() && seen.back() == 2; }
    std::vector<std::int64_t> seen;
  } monitor;
  const Context context{.monitor = &monitor};
  Progress progress(context, "task", 5);
  progress.advance(2);
  EXPECT_THROW(progress.advance(), Cancelled);
  EXPECT_THAT(monitor.seen, ElementsAre(0, 2));
}

TEST(Memory, RefusesWithTheEstimateAndARemedy) {
  EXPECT_NO_THROW(require_memory(64e6, "a small job", ""));
  EXPECT_THAT(message_of([] { require_memory(5e15, "the job", "shrink it"); }),
              AllOf(HasSubstr("the job needs about 5000000.0 GB"), HasSubstr("shrink it")));
}

TEST(Text, ParsesOnlyWholeNumbers) {
  EXPECT_EQ(parse_number("+1e-3"), 0.001);
  EXPECT_FALSE(parse_number("1.5x"));
  EXPECT_FALSE(parse_number(""));
  EXPECT_FALSE(parse_integer("1.5"));
  EXPECT_EQ(with_commas(715612), "715,612");
  EXPECT_EQ(with_commas(-100), "-100");
}

enum class Shape { Round, Square };

struct Inner {
  double rate = 0.5;
  void declare(OptionTable& table) { table.add("rate", rate, above(0), "A rate."); }
};

struct Outer {
  int epochs = 3;
  bool centre = true;
  Shape shape = Shape::Round;
  Inner inner;
  void declare(OptionTable& table) {
    table.add("epochs", epochs, at_least(1), "Steps.");
    table.add("centre", centre, "A flag.");
    table.choice("shape", shape, {{"round", Shape::Round}, {"square", Shape::Square}}, "A shape.");
    table.group("inner", inner);
  }
};

std::string fault_of(const char* json) {
  return message_of([&] {
    read_options<Outer>(Setting(Json::parse(json), {{"", "c.yaml:1"}, {"inner.rate", "c.yaml:4"}}));
  });
}

TEST(Options, ReadWhatPeopleTypeAndRoundTrip) {
  auto options = read_options<Outer>(Json::parse(
      R"({"epochs": "1e2", "centre": "No", "shape": "square", "inner": {"rate": "1e-3"}})"));
  const Json expected = Json::parse(
      R"({"epochs": 100, "centre": false, "shape": "square", "inner": {"rate": 0.001}})");
  EXPECT_EQ(OptionTable(options).values(), expected);
  auto again = read_options<Outer>(expected);
  EXPECT_EQ(OptionTable(again).values(), expected);
}

TEST(Options, FaultsNameThePlaceAndTheRemedy) {
  EXPECT_EQ(fault_of(R"({"inner": {"rate": 0}})"), "c.yaml:4: inner.rate: must be above 0, got 0");
  EXPECT_THAT(fault_of(R"({"epoch": 1})"), HasSubstr("epoch: unknown key; did you mean 'epochs'?"));
  EXPECT_THAT(fault_of(R"({"epochs": 2.5})"), HasSubstr("expected a whole number, got 2.5"));
  EXPECT_THAT(fault_of(R"({"epochs": 1e12})"), HasSubstr("must be 1 to 2147483647"));
  EXPECT_THAT(fault_of(R"({"inner": {"rate": "nan"}})"), HasSubstr("expected a number"));
  EXPECT_THAT(fault_of(R"({"shape": "sqare"})"), HasSubstr("did you mean 'square'?"));
  EXPECT_THAT(fault_of(R"({"inner": 3})"), HasSubstr("expected a map"));
}

TEST(Setting, WithCreatesKeysAndIndexesLists) {
  const Setting changed = Setting(Json::parse(R"({"list": [{"a": 1}]})"))
                              .with("list.0.a", 2, "--set")
                              .with("x.y", "z", "--set");
  EXPECT_EQ(changed.json(), Json::parse(R"({"list": [{"a": 2}], "x": {"y": "z"}})"));
  EXPECT_THAT(message_of([&] { changed["x"]["y"].number(); }), HasSubstr("--set: x.y: "));
  EXPECT_THAT(message_of([&] { changed.with("list.5", 1, "--set"); }),
              HasSubstr("no place for '5'"));
}

}  // namespace
}  // namespace hgcn
