#include "hgcn/io/table.hpp"

#include <cmath>

#include "hgcn/core/random.hpp"
#include "hgcn/io/checksum.hpp"
#include "hgcn/io/limits.hpp"
#include "hgcn/io/table_writer.hpp"
#include "support/archives.hpp"
#include "support/loading.hpp"

namespace hgcn::testing {
namespace {

using Tables = Loading;

const std::string kClean = "disease,mirna\nd1,m1\nd2,m2\nd3,m1\n";
const Texts kLinks = {"d1 m1", "d2 m2", "d3 m1"};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST_F(Tables, SeparatorsLineEndingsAndMarksGiveOneStudy) {
  for (const auto& [file, separator] : {std::pair("a.csv", ","),
                                        {"a.CSV", ";"},
                                        {"a.csv", ", "},
                                        {"a.tsv", "\t"},
                                        {"a.txt", ","},
                                        {"a.txt", ";"},
                                        {"a.txt", "\t"},
                                        {"a", " "}}) {
    for (const char* ending : {"\n", "\r\n", "\r"}) {
      const std::string text = replaced(replaced(kClean, ",", separator), "\n", ending);
      EXPECT_EQ(links(file, text), kLinks) << text;
      EXPECT_EQ(links(file, "\ufeff" + text.substr(0, text.rfind('1') + 1)), kLinks) << text;
    }
  }
  EXPECT_EQ(links("a.csv", "sep=;\r\n" + replaced(kClean, ",", ";")), kLinks);
  EXPECT_EQ(links("a.csv", replaced(kClean, ",", "|"), "separator: '|'"), kLinks);
  EXPECT_EQ(links("a.csv", replaced(kClean, "\n", ",\n,,\n  \n")), kLinks);
  EXPECT_THAT(refusal("a.tsv", kClean), says("a.tsv:1", "separator:"));
}

TEST_F(Tables, QuotesJoinCellsInCsv) {
  EXPECT_EQ(links("a.csv",
                  "\"disease\",mirna,note\n\"Leukemia, Myeloid\",m1,\"two\nlines\"\n"
                  "\"a \"\"b\"\"\", \"m2\",5\" end\n"),
            (Texts{"a \"b\" m2", "Leukemia, Myeloid m1"}));
  EXPECT_THAT(refusal("a.csv", kClean + "Leukemia, Myeloid,m1\n"), says("a.csv:5", "quotes"));
  EXPECT_THAT(refusal("a.csv", kClean + "\"d4,m1\nd5,m1\n"), says("a.csv:5", "not closed"));
  EXPECT_THAT(refusal("a.csv", kClean + "\"d4,m1\nd5\",m1\n"), says("a.csv:5", "stray quote"));
  EXPECT_THAT(refusal("a.csv", kClean + "d4"), says("a.csv:5", "has 1 cells"));
}

TEST_F(Tables, LoneQuotesInTsvSwallowNoRow) {
  const std::string columns = "columns: [disease, mirna]";
  EXPECT_EQ(links("a.tsv", "disease\tmirna\tnote\nd1\tm1\t\"open\nd2\tm2\tshut\"\nd3\tm1\t\"\n"),
            kLinks);
  EXPECT_EQ(links("a.tsv", "a\tdisease\tb\tmirna\n\"x\td1\ty\"\tm1\n\"x\td2\t\tm2\ny\"\td3\t\tm1\n",
                  columns),
            kLinks);
  EXPECT_EQ(links("a.tsv", "disease\tmirna\tnote\n\"d1\"\tm1\t\"a\nb\"\nd2\tm2\t\nd3\tm1\t\n"),
            kLinks);
}

TEST_F(Tables, FirstLinkIsKeptWithoutHeader) {
  for (const char* text :
       {"lnc-A1-2:5\thsa-let-7a-5p\nAC1.6\thsa-miR-21\n", "D01\t7\nD02\t8\n",
        "Gout\tm1\nAcne\tm2\n", "Gout\tsalt\nAcne\tsalt\n", "disease1\tmirna1\ndisease2\tmirna2\n",
        "EGFR\tmir-1\nTP53\tmir-2\n", "NA\tm1\nnan\tm2\n"}) {
    EXPECT_EQ(links("a.tsv", text).size(), 2) << text;
  }
  EXPECT_EQ(links("a.csv", "d1,m1\n"), Texts{"d1 m1"});
}

TEST_F(Tables, HeaderAndTitlesNeverBecomeNodes) {
  const std::string rows = kClean.substr(kClean.find("d1"));
  for (const char* top :
       {"Mesh.id,mirNA\n", "illness,regulator\n", "Entity 1,Entity 2\n", "\n\ndisease,mirna\n",
        "Table S1\n\nillness,regulator\n", "Table S1,\n,\ndisease,mirna\n", "Table S1\n",
        "Exported,today\nBy,the lab\n\nillness,regulator\n",
        "Links, as curated\ndisease,mirna\n"}) {
    EXPECT_EQ(links("a.csv", top + rows), kLinks) << top;
  }
  const LoadedStudy twice = load_links("a.csv", kClean + kClean);
  EXPECT_EQ(links_of(twice.study), kLinks);
  EXPECT_EQ(twice.summary.files[0].filtered, 1);
}

TEST_F(Tables, UnclearFirstRowAsksForHeader) {
  const std::string words = "gout,salt\nacne,sugar\nflu,cold\n";
  EXPECT_THAT(refusal("a.csv", words), says("a.csv:1", "header:"));
  EXPECT_THAT(refusal("a.csv", "Asthma,bantam\nGout,mir-1\n"), says("header:"));
  EXPECT_EQ(links("a.csv", words, "header: false").size(), 3);
  EXPECT_EQ(links("a.csv", words, "header: true").size(), 2);
  EXPECT_EQ(links("a.csv", words, "header: 2"), Texts{"flu cold"});

  std::string late = "gout,salt\n";
  for (int row = 0; row < 2000; ++row) {
    late += "d1,m1\n";
  }
  EXPECT_THAT(refusal("a.csv", late + "gout,m1\n"), says("a.csv:2002", "header:"));
}

TEST_F(Tables, ColumnsAreFoundAmongComments) {
  const std::string rows = "1\tm1\td1\n# note\n2\tm2\td2\n3\tm1\td3\n";
  for (const char* top : {"#cite us\n#it's \"free\nno\tRNA\tName\n", "#no\tRNA\tName\n",
                          "# Fields:\n# no\tRNA\tName\n#\n"}) {
    EXPECT_EQ(links("a.txt", top + rows, "columns: [name, rna]"), kLinks) << top;
    EXPECT_EQ(links("a.txt", top + rows, "columns: [3, 2]"), kLinks) << top;
  }
}

TEST_F(Tables, ColumnsAreFoundByName) {
  EXPECT_EQ(links("a.tsv", "# note\n#miRNA\tDisease\nm1\td1\n"), Texts{"d1 m1"});
  const std::string swapped = " MiRNA , score,DISEASE\nm1,1,d1\nm2,1,d2\nm1,1,d3\n";
  EXPECT_EQ(links("a.csv", swapped, "columns: [disease, mirna]"), kLinks);
  EXPECT_EQ(links("a.csv", swapped), kLinks);
  EXPECT_THAT(refusal("a.csv", swapped, "columns: [illness, mirna]"),
              says("a.csv:1", "no column 'illness'", "'MiRNA', 'score', 'DISEASE'"));
  EXPECT_THAT(refusal("a.csv", swapped, "columns: [1, 4]"), says("no column 4"));
  EXPECT_THAT(refusal("a.csv", swapped, "colums: [1, 3]"), says("did you mean 'columns'"));
}

TEST_F(Tables, HeadersThatNameTheTypesOutrankTheirOrder) {
  for (const std::string header : {"mirNA,Mesh.id", "mirna_id,disease_id", "id,Disease name"}) {
    EXPECT_EQ(links("a.csv", header + "\nm1,d1\nm2,d2\nm1,d3\n", "header: true"), kLinks) << header;
  }
  EXPECT_EQ(links("a.csv", "name,disease_marker\nd1,m1\nd2,m2\nd3,m1\n", "header: true"), kLinks);
}

TEST_F(Tables, RowNumbersOfPandasAndRAreNoNodes) {
  const std::string rows = "1,d1,m1\n2,d2,m2\n3,d3,m1\n";
  EXPECT_EQ(links("a.csv", ",illness,regulator\n" + rows), kLinks);
  EXPECT_EQ(links("a.csv", "\"disease\",\"mirna\"\n" + rows), kLinks);
}

TEST_F(Tables, BrokenDownloadsAreErrors) {
  const std::string packed = gzip(kClean);
  EXPECT_EQ(links("a.csv.gz", packed), kLinks);
  EXPECT_EQ(links("a.csv.gz", gzip(kClean.substr(0, 20)) + gzip(kClean.substr(20))), kLinks);
  for (std::size_t size = 2; size < packed.size(); ++size) {
    EXPECT_THAT(refusal("a.csv.gz", packed.substr(0, size)), says("a.csv.gz", "truncated"));
  }
  EXPECT_THAT(refusal("a.csv.gz", packed.substr(0, packed.size() - 8) + "12345678"),
              says("damaged"));
  EXPECT_THAT(refusal("a.csv", "\n<!DOCTYPE html>\n<p>a,b\n"), says("web page"));
  EXPECT_THAT(refusal("a.csv", "version https://git-lfs.github.com/spec/v1\n"), says("LFS"));
  EXPECT_THAT(refusal("a.xls", "\xd0\xcf\x11\xe0"), says(".xlsx"));
  EXPECT_THAT(refusal("a.csv", ""), says("a.csv", "empty"));
  EXPECT_THAT(refusal("a.csv", "disease,mirna\n"), says("no rows"));
  EXPECT_THAT(refusal("a.csv", "Gene 1,Gene 2\n"), says("no rows"));
  EXPECT_THAT(refusal("links: b.csv"), says("no file", "b.csv"));
  EXPECT_THAT(refusal("links: ."), says("cannot be read"));
}

TEST_F(Tables, OtherEncodingsMatterOnlyInUsedColumns) {
  EXPECT_EQ(links("a.csv", "disease,mirna,n\xe9\nd1,m1,\xe9\n"), Texts{"d1 m1"});
  const std::string latin = "disease,mirna\nSj\xf6gren,m1\n";
  EXPECT_THAT(refusal("a.csv", latin), says("a.csv:2", "Sj\\xf6gren", "encoding:"));
  EXPECT_EQ(links("a.csv", latin, "encoding: windows-1252"), Texts{"Sjögren m1"});
  EXPECT_THAT(refusal("a.csv", latin, "encoding: ascii"), says("not ascii"));
  EXPECT_THAT(refusal("a.csv", latin, "encoding: morse"), says("unknown", "morse"));

  std::string wide = "\xff\xfe";
  for (const char letter : kClean) {
    wide += {letter, '\0'};
  }
  EXPECT_THAT(refusal("a.csv", wide), says("encoding: utf-16"));
  EXPECT_EQ(links("a.csv", wide, "encoding: utf-16"), kLinks);
}

TEST_F(Tables, MatrixEqualsItsEdgeList) {
  for (const char* text :
       {",m1,m2\nd1,1,0\nd2,0,1\nd3,1,\n", "m1,m2\nd1,1.0,0\nd2,FALSE,TRUE\nd3,1,0\n",
        "mirna,d1,d2,d3\nm1,1,0,1\nm2,0,1,0\n"}) {
    EXPECT_EQ(links("a.csv", text, "format: matrix"), kLinks) << text;
  }
  EXPECT_EQ(links("a.csv", "id,7,8\n1,1,0\n2,0,1\n", "format: matrix"), (Texts{"1 7", "2 8"}));
  EXPECT_THAT(refusal("a.csv", ",m1,m2\nd1,1,0.5\n", "format: matrix"),
              says("a.csv:2", "m2", "0 or 1"));
  EXPECT_THAT(refusal("a.csv", ",m1,m2\nd1,1,0\nd2,0,1\nd3,1,0\n"), says("format: matrix"));
}

TEST_F(Tables, MatrixWithoutRowNamesIsRefused) {
  EXPECT_THAT(refusal("a.csv", "m1,m2\n1,0\n0,1\n1,1\n", "format: matrix"), says("first column"));
}

TEST_F(Tables, WhereKeepsRows) {
  const std::string text =
      "disease,mirna,score,Species (RNA),day\nd1,m1,700,Homo sapiens,2015-01-02\n"
      "d2,m2,1e3,Mus musculus,2016-01-02\nd3,m1,699.5,homo sapiens ,\nd4,m1,NA,Danio rerio,\n";
  const auto kept = [&](const std::string& where) {
    std::string rows;
    for (const std::string& link : links("a.csv", text, "where: " + where)) {
      rows += link[1];
    }
    return rows;
  };
  EXPECT_EQ(kept("score >= 700"), "12");
  EXPECT_EQ(kept("score>700"), "2");
  EXPECT_EQ(kept("score < 700"), "3");
  EXPECT_EQ(kept("3 <= 700"), "13");
  EXPECT_EQ(kept("score == 1000"), "2");
  EXPECT_EQ(kept("day < 2016-01-01"), "1");
  EXPECT_EQ(kept("Species (RNA) != 'Homo sapiens'"), "24");
  EXPECT_EQ(kept("[Species (RNA) contains SAPIENS, score >= 700]"), "1");
  EXPECT_EQ(kept("{Species (RNA): [Danio rerio, Mus musculus]}"), "24");
  EXPECT_EQ(kept("{score: '> 699.5', mirna: m1}"), "1");
  EXPECT_EQ(load_links("a.csv", text, "where: score >= 700").summary.files[0].filtered, 2);
  EXPECT_THAT(refusal("a.csv", text, "where: score > 5000"), says("keeps none", "score is '700'"));
  EXPECT_THAT(refusal("a.csv", text, "where: mirna > 1"), says("a.csv:2", "'m1'"));
  EXPECT_THAT(refusal("a.csv", text, "where: score"), says("links.where"));
  EXPECT_THAT(refusal("a.csv", text, "where: score > 1 and score < 9"), says("as a list"));
}

TEST_F(Tables, LimitsRefuseWithTheLine) {
  EXPECT_THAT(refusal("a.csv", kClean + std::string(limits::kColumns + 100, ',')),
              says("a.csv:5", "limit of 1,000,000"));
  EXPECT_THAT(refusal("a.csv", kClean + std::string(limits::kRecordBytes + 1, 'x')),
              says("a.csv:5", "limit of 64 MiB"));
}

TEST_F(Tables, MessageAboutABrokenConfigIsText) {
  EXPECT_THAT(refusal("links: \"\\\xff\""), says("escape", "\\xff"));
}

TEST_F(Tables, ChecksumIsOfTheStoredBytes) {
  const std::string packed = gzip(kClean);
  EXPECT_EQ(load_links("a.gz", packed).summary.files[0].checksum, Checksum().add(packed).hex());
}

/// The file is larger than the reader's buffer, so its ends fall inside cells, quotes and \r\n.
TEST_F(Tables, RandomCellsSurviveWritingAndReading) {
  Random random(1);
  constexpr std::string_view kLetters = "ab1 ,;\"\t#=";
  Texts cells(150'000);
  std::string text = "one,two\r\n";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = "x";
    for (auto size = random.below(12); size > 0; --size) {
      cells[i] += kLetters[random.below(random.below(4) == 0 ? kLetters.size() : 3)];
    }
    const bool quoted = cells[i].find_first_of(",\"") != std::string::npos;
    cells[i] += quoted && random.below(2) == 0 ? "\r\n" : "";
    text += quoted ? '"' + replaced(cells[i], "\"", "\"\"") + '"' : cells[i];
    text += i % 2 == 0 ? "," : "\r\n";
  }
  folder.write("a.csv", text);
  const InputPlace place{folder.path()};
  Table table(parse_yaml("{file: a.csv, header: 1}", "config"),
              {.columns = {{.names = {"one"}}, {.names = {"two"}}}}, place);
  Texts read;
  std::int64_t line = 2;
  while (table.next()) {
    ASSERT_EQ(table.line(), line++);
    for (const std::size_t column : {0, 1}) {
      line += read.emplace_back(table[column]).ends_with('\n');
    }
  }
  EXPECT_TRUE(read == cells);
}

TEST_F(Tables, WrittenNodesStayTextAndReadBack) {
  const Texts names = {"=1+1", "<script>", "a\tb", "'=x", "-2", "@me", "#1", "\"q\"", "'tis"};
  Frame frame{{{.name = "disease", .labels = names}, {.name = "mirna", .labels = {"m1"}}}};
  for (int row = 0; row < std::ssize(names); ++row) {
    frame.columns[0].codes.push_back(row);
    frame.columns[1].codes.push_back(0);
  }
  const std::string text = to_tsv(frame);
  EXPECT_THAT(text, says("\n'=1+1\t", "\n\"a\tb\"\t", "\n'-2\t", "\n'@me\t"));
  EXPECT_THAT(load_links("a.tsv", text).study.nodes(Side::Rows).ids,
              ::testing::UnorderedElementsAreArray(names));
}

TEST(TableWriter, NumbersAreShortestAndBlocksShareAHeader) {
  const Frame frame{{{.name = "id", .codes = {0, -1, 0, 0}, .labels = {"é"}},
                     {.name = "score", .numbers = {0.1F, 3, NAN, -0.123456789012}}}};
  const std::string rows = "é\t0.1\n\t3\né\t\né\t-0.123456789012\n";
  std::string text;
  TsvWriter writer([&](std::string_view piece) { text += piece; });
  writer.write(frame);
  writer.write(frame);
  EXPECT_EQ(text, "id\tscore\n" + rows + rows);
  EXPECT_EQ(format_table(frame, 2), "id  score\né    0.10\n     3.00\né\né   -0.12\n");
}

TEST(TableWriter, LongTablesKeepTheirOrder) {
  Frame frame{{{.name = "n"}}};
  std::string expected = "n\n";
  for (int row = 0; row < 600'000; ++row) {
    frame.columns[0].numbers.push_back(row);
    expected += std::to_string(row) + '\n';
  }
  EXPECT_TRUE(to_tsv(frame) == expected);
}

#ifdef HGCN_WITH_ARCHIVES

std::string text_cell(const std::string& text) {
  return R"(<c t="inlineStr"><is><t>)" + text + "</t></is></c>";
}

TEST_F(Tables, ZipGivesItsOneTable) {
  const std::string archive = zip({{"a/links.csv", kClean}, {"README", ""}, {"__MACOSX/._x", ""}});
  EXPECT_EQ(links("a.zip", archive), kLinks);
  EXPECT_THAT(refusal("a.zip", archive.substr(0, archive.size() - 30)), says("truncated"));
  EXPECT_THAT(refusal("a.zip", replaced(archive, "d2", "d7")), says("damaged"));
  const std::string two = zip({{"a.csv", "x"}, {"b.csv", kClean}});
  EXPECT_THAT(refusal("a.zip", two), says("member:", "a.csv, b.csv"));
  EXPECT_EQ(links("a.zip", two, "member: b.csv"), kLinks);
}

TEST_F(Tables, WorkbookCellsReadAsShown) {
  auto parts = workbook_parts(
      "<row>" + text_cell("Table S1") + R"(</row><row r="3"/><row r="4">)" + text_cell("disease") +
      text_cell("year") + text_cell("mirna") + "</row>" +
      R"(<row><c t="s"><v>0</v></c><c s="1"><v>42090</v></c><c><v>1.00507436E8</v></c></row>)"
      R"(<row><c t="s"><v>1</v></c><c r="C6" t="str"><f>A1</f><v>m1</v></c></row>)"
      R"(<row><c t="s"><v>1</v></c><c r="C7" s="1"><v>42064</v></c></row>)");
  parts["xl/sharedStrings.xml"] =
      "<x:sst><x:si><x:t>a &amp; b</x:t></x:si><x:si><x:r><x:t>d</x:t></x:r><x:r><x:t>2</x:t></x:r>"
      "<x:rPh><x:t>sound</x:t></x:rPh></x:si></x:sst>";
  parts["xl/styles.xml"] = R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs>)";
  const LoadedStudy loaded = load_links("a.xlsx", zip(parts), "date: year");
  EXPECT_EQ(links_of(loaded.study), (Texts{"a & b 100507436", "d2 m1"}));
  EXPECT_EQ(loaded.study.dates()[0], 20150327);
  EXPECT_THAT(loaded.summary.warnings.at(0), says("a.xlsx[Links]:7", "2015-03-01"));

  parts.erase("xl/sharedStrings.xml");
  EXPECT_THAT(refusal("a.xlsx", zip(parts)), says("damaged"));
}

TEST_F(Tables, SheetIsChosenOnlyWhereSeveralHoldData) {
  std::string rows;
  for (int row = 0; row < 20'000; ++row) {
    rows += "<row>" + text_cell("d" + std::to_string(row)) + text_cell("m1") + "</row>";
  }
  auto parts = workbook_parts(rows);
  parts["xl/workbook.xml"] = R"(<sheet name="Notes" r:id="b"/><sheet name="Links" r:id="a"/>)";
  parts["xl/_rels/workbook.xml.rels"] =
      R"(<Relationship Id="a" Target="sheet.xml"/><Relationship Id="b" Target="/notes.xml"/>)";
  parts["notes.xml"] = "<row>" + text_cell("Made by us") + "</row>";
  EXPECT_EQ(links("a.xlsx", zip(parts)).size(), 20'000);
  parts["notes.xml"] = "<row>" + text_cell("d1") + text_cell("m9") + "</row>";
  EXPECT_THAT(refusal("a.xlsx", zip(parts)), says("sheet:", "Notes, Links"));
  EXPECT_EQ(links("a.xlsx", zip(parts), "sheet: notes"), Texts{"d1 m9"});
  EXPECT_EQ(links("a.xlsx", zip(parts), "sheet: 1"), Texts{"d1 m9"});
  EXPECT_THAT(refusal("a.xlsx", zip(parts), "sheet: Lynx"), says("did you mean 'Links'"));
}

TEST_F(Tables, ArchiveThatUnpacksPastTheLimitIsRefusedUnread) {
  std::string archive = zip({{"a.csv", kClean}});
  constexpr std::size_t kTopByteOfSize = 27;
  archive[archive.find("PK\1\2") + kTopByteOfSize] = 0x70;
  EXPECT_THAT(refusal("a.zip", archive), says("1879 MB", "unpack it yourself"));
}

#endif

}  // namespace
}  // namespace hgcn::testing
