#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "hgcn/io/checksum.hpp"
#include "hgcn/io/files.hpp"
#include "hgcn/io/safetensors.hpp"
#include "hgcn/io/yaml.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hgcn {
namespace {

namespace fs = std::filesystem;
using testing::contents;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::message_of;
using testing::TempFolder;

TEST(AtomicFile, LeavesTheEarlierFileUntilCommitted) {
  const TempFolder folder;
  const fs::path file = folder.write("result", "earlier");
  {
    AtomicFile abandoned(file);
    abandoned.write(std::string(3 << 20, 'x'));
    EXPECT_EQ(contents(file), "earlier");
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
  write_file(file, "later");
  EXPECT_EQ(contents(file), "later");
}

TEST(AtomicFile, KeepsPermissionsAndWritesThroughLinks) {
  const TempFolder folder;
  const fs::path file = folder.write("private", "earlier");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(file, folder / "link");
  write_file(folder / "link", "later");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(contents(file), "later");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(AtomicFile, NamesTheCause) {
  const TempFolder folder;
  EXPECT_THAT(message_of([&] { write_file(folder.path(), "x"); }), HasSubstr("Is a directory"));
  EXPECT_THAT(message_of<Error>([] { write_file("/dev/full", "x"); }), HasSubstr("No space left"));
  EXPECT_THAT(message_of([&] { read_file(folder / "absent"); }), HasSubstr("absent: cannot read"));
}

TEST(MappedFile, HoldsTheBytesOrNamesTheCause) {
  const TempFolder folder;
  for (const std::string bytes : {"", "some bytes"}) {
    EXPECT_EQ(map_file(folder.write("file", bytes)).bytes, bytes);
  }
  EXPECT_THAT(message_of([&] { map_file(folder / "absent"); }), HasSubstr("absent: cannot read"));
  EXPECT_THAT(message_of([&] { map_file(folder.path()); }), HasSubstr("Is a directory"));
}

TEST(Checksum, IsXxh128InAnyPieces) {
  EXPECT_EQ(Checksum().hex(), "99aa06d3014798d86001c324468d497f");
  EXPECT_EQ(Checksum().add("ab").add("c").hex(), Checksum().add("abc").hex());
}

std::string small_archive() {
  Archive archive{.metadata = {{"note", "text"}}};
  archive.put("bytes", Element::U8, std::vector<char>{1, 2, 3});
  archive.put("numbers", Element::F64, std::vector<double>{0.5, -2});
  archive.put("none", Element::I32, std::vector<int>{});
  return archive_bytes(archive);
}

TEST(Safetensors, RoundTrips) {
  const Archive archive = parse_archive(small_archive());
  EXPECT_EQ(archive.text("note"), "text");
  EXPECT_THAT(archive.get<double>("numbers", Element::F64), ElementsAre(0.5, -2));
  EXPECT_THAT(archive.get<int>("none", Element::I32), ElementsAre());
  EXPECT_THROW(archive.get<float>("numbers", Element::F32), InputError);
  EXPECT_EQ(archive_bytes(archive), small_archive());
}

TEST(Safetensors, RefusesEveryTruncationAndEveryFlippedBit) {
  const std::string whole = small_archive();
  EXPECT_THROW(parse_archive(whole + "x"), InputError);
  for (std::size_t place = 0; place < whole.size(); ++place) {
    EXPECT_THAT(message_of([&] { parse_archive(whole.substr(0, place)); }), HasSubstr("cut short"));
    for (const int bit : {1, 4, 128}) {
      std::string altered = whole;
      altered[place] = static_cast<char>(altered[place] ^ bit);
      EXPECT_THROW(parse_archive(altered), InputError) << "byte " << place << ", bit " << bit;
    }
  }
}

std::string yaml_fault(const std::string& text) {
  return message_of([&] { parse_yaml(text + "\n", "c.yaml"); });
}

TEST(Yaml, ReadsConfigsAsPeopleSaveThem) {
  const Setting config = parse_yaml(
      "\xEF\xBB\xBF"
      "a: '5'\r\nb: 1e-3\r\nc: [007, 1.50, my file.csv]\r\nd: &x {e: 2}\r\nf: *x",
      "c.yaml");
  EXPECT_EQ(config["a"].integer(), 5);
  EXPECT_EQ(config["b"].number(), 0.001);
  EXPECT_THAT(config["c"].texts(), ElementsAre("007", "1.50", "my file.csv"));
  EXPECT_EQ(config["f"]["e"].integer(), 2);
  EXPECT_THAT(message_of([&] { config["c"].number(); }), HasSubstr("c.yaml:3: c: "));
}

TEST(Yaml, NamesTheLineOfEachFault) {
  EXPECT_THAT(yaml_fault("a:\n  b: 1\n  b: 2"), HasSubstr("c.yaml:3: the key 'a.b' is repeated"));
  EXPECT_THAT(yaml_fault("a:\n\tb: 1"), HasSubstr("c.yaml:2: a tab"));
  EXPECT_THAT(yaml_fault("a: 1\nb: [1, 2"), HasSubstr("not valid YAML"));
  EXPECT_THAT(yaml_fault("a: 1\n---\nb: 2"), HasSubstr("c.yaml:2: a second YAML document"));
  EXPECT_THAT(yaml_fault("a: 1\nb: caf\xE9"), HasSubstr("c.yaml:2: this is not UTF-8"));
}

TEST(Yaml, BoundsNestingAndAliases) {
  EXPECT_THAT(yaml_fault(std::string(5000, '[') + std::string(5000, ']')),
              HasSubstr("nested more than 32"));
  EXPECT_THAT(yaml_fault("a: &a [*a]"), HasSubstr("inside its own anchor"));
  std::ostringstream doubling;
  doubling << "a0: &a0 [x, x]\n";
  for (int level = 1; level < 30; ++level) {
    doubling << "a" << level << ": &a" << level << " [*a" << level - 1 << ", *a" << level - 1
             << "]\n";
  }
  EXPECT_THAT(yaml_fault(doubling.str()), HasSubstr("aliases included"));
}

TEST(Yaml, WritesWhatItReads) {
  const Json value = Json::parse(
      R"({"a": {"rate": 1e-05, "on": true}, "b": ["007", "x: y", "null", ""], "c": [{"d": []}]})");
  EXPECT_EQ(parse_yaml(to_yaml(value), "").json(), value);
}

}  // namespace
}  // namespace hgcn
