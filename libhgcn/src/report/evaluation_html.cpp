#include <fmt/format.h>

#include "hgcn/core/text.hpp"
#include "hgcn/io/yaml.hpp"
#include "hgcn/report/evaluation_report.hpp"
#include "report/evaluation_text.hpp"
#include "report/svg.hpp"

namespace hgcn {
namespace {

using svg::escape;

constexpr const char* kStyleSheet = R"css(
*{box-sizing:border-box}
body{margin:0;background:#f5f7fa;color:#1f2933;
  font:15px/1.55 system-ui,-apple-system,"Segoe UI",Helvetica,Arial,sans-serif}
header,main{max-width:1040px;margin:auto;padding:0 20px;overflow-wrap:anywhere}
header{padding-top:36px}main{padding-bottom:56px}
h1{font-size:28px;line-height:1.2;margin:0 0 8px}
h2{font-size:20px;margin:40px 0 12px}
h3{font-size:16px;margin:0 0 4px}
p{margin:0 0 12px;max-width:88ch}
a{color:#0068a3}
nav{display:flex;flex-wrap:wrap;gap:2px 16px;font-size:14px}
.quiet{color:#52606d}
.notice{max-width:none;margin:12px 0 0;padding:10px 14px;background:#fff8e6;
  border-left:4px solid #e69f00;border-radius:4px}
.card,figure{background:#fff;border:1px solid #dde2e8;border-radius:8px}
.card{padding:16px;margin-bottom:14px}.card .quiet{font-size:14px}
.scroll{overflow-x:auto}
table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}
th,td{padding:6px 10px;text-align:right;white-space:nowrap;border-bottom:1px solid #e4e7eb}
thead th{font-size:13px;color:#52606d;border-bottom:2px solid #cbd2d9}
tr>:first-child{text-align:left;padding-left:0;position:sticky;left:0;background:#fff;
  white-space:normal;overflow-wrap:break-word;min-width:7em;max-width:22em}
tbody th{font-weight:600}tbody tr:last-child>*{border-bottom:0}
.charts{display:grid;gap:14px;grid-template-columns:repeat(auto-fill,minmax(min(100%,340px),1fr))}
figure{margin:0;padding:4px;display:flex;flex-direction:column;justify-content:space-between}
figure svg{display:block;width:100%;height:auto}
figcaption{text-align:right;font-size:13px;padding:0 10px 6px}
pre{margin:8px 0 0;padding:12px;background:#f5f7fa;border-radius:6px;white-space:pre-wrap;
  font:13px/1.5 ui-monospace,Menlo,Consolas,monospace}
dt{font-weight:600}dd{margin:0 0 8px}summary{cursor:pointer;margin-top:12px}
@media(max-width:520px){header,main{padding-inline:12px}h1{font-size:22px}.card{padding:12px}
  table{font-size:12.5px}th,td{padding-inline:5px;white-space:normal;overflow-wrap:normal}}
@media print{body{background:#fff}nav,figcaption{display:none}figure,.card{break-inside:avoid}}
)css";

struct PageSection {
  std::string title;
  std::string html;
};

std::string element(std::string_view tag, std::string_view text, std::string_view kind = "") {
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag,
                     kind.empty() ? "" : fmt::format(R"( class="{}")", kind), escape(text));
}

std::string card(const std::string& html) {
  return "<div class=\"card\">\n" + html + "</div>\n";
}

std::string table_card(const TextTable& table) {
  std::string html = element("h3", table.title);
  if (!table.explanation.empty()) {
    html += element("p", table.explanation, "quiet");
  }
  html += "<div class=\"scroll\"><table><thead><tr>";
  for (const std::string& heading : table.header) {
    html += element("th", heading);
  }
  html += "</tr></thead><tbody>";
  for (const auto& row : table.rows) {
    html += "<tr>";
    for (const std::string& cell : row) {
      html += element(&cell == row.data() ? "th" : "td", cell);
    }
    html += "</tr>";
  }
  return card(html + "</tbody></table></div>\n");
}

std::string data_url(std::string_view document) {
  std::string url = "data:image/svg+xml;charset=utf-8,";
  for (const unsigned char byte : document) {
    const bool plain = byte >= ' ' && byte < 0x7F &&
                       std::string_view("%#&<>\"'").find(byte) == std::string_view::npos;
    url += plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return url;
}

void add_chart_sections(const std::vector<Chart>& charts, std::vector<PageSection>& sections) {
  for (auto chart = charts.begin(); chart != charts.end();) {
    PageSection section{chart->section, "<div class=\"charts\">\n"};
    for (; chart != charts.end() && chart->section == section.title; ++chart) {
      section.html += fmt::format(
          R"(<figure>{}<figcaption><a download="{}.svg" href="{}">Save as SVG</a></figcaption>)"
          "</figure>\n",
          chart->svg, chart->name, data_url(chart->svg));
    }
    section.html += "</div>\n";
    sections.push_back(std::move(section));
  }
}

std::string data_section(const Evaluation& evaluation) {
  const Study& study = evaluation.comparison.study;
  TextTable nodes{.title = "Nodes", .header = {"type", "nodes", "with links", "most links"}};
  for (const Side side : kSides) {
    Index linked = 0;
    Index most = 0;
    for (Index node = 0; node < study.nodes(side).size(); ++node) {
      linked += study.partners(side).degree(node) > 0 ? 1 : 0;
      most = std::max(most, study.partners(side).degree(node));
    }
    nodes.rows.push_back({study.nodes(side).type, with_commas(study.nodes(side).size()),
                          with_commas(linked), with_commas(most)});
  }
  for (const Nodes& further : study.side_data().further_types()) {
    nodes.rows.push_back({further.type, with_commas(further.size()), "-", "-"});
  }
  TextTable files{.title = "Rows of each file",
                  .header = {"file", "role", "read", "kept", "merged", "filtered", "unmatched"}};
  for (const FileSummary& file : evaluation.summary.files) {
    files.rows.push_back({std::filesystem::path(file.file).filename().string(), file.role,
                          with_commas(file.rows), with_commas(file.kept), with_commas(file.merged),
                          with_commas(file.filtered), with_commas(file.unmatched)});
  }
  return table_card(nodes) + (files.rows.empty() ? "" : table_card(files));
}

std::string methods_section(const Evaluation& evaluation) {
  std::string html = element("p", describe_methods(evaluation)) + "<dl>";
  for (const ModelResult& model : evaluation.comparison.models) {
    html += element("dt", model.spec.label()) + element("dd", model.spec.summary());
  }
  html += "</dl>";
  if (!evaluation.command.empty()) {
    html += element("h3", "To reproduce it") + element("pre", evaluation.command);
  }
  return card(html + "<details><summary>The config, with every default</summary>" +
              element("pre", to_yaml(evaluation.config.json())) + "</details>\n");
}

std::string page_header(const Evaluation& evaluation, const std::string& title,
                        const std::vector<PageSection>& sections) {
  const Comparison& comparison = evaluation.comparison;
  std::string html =
      element("h1", title) +
      element("p", describe_study(comparison.study) + "; " + describe_split(comparison), "quiet");
  html += "<nav>";
  for (std::size_t i = 0; i < sections.size(); ++i) {
    html += fmt::format(R"(<a href="#section-{}">{}</a>)", i, escape(sections[i].title));
  }
  html += "</nav>\n";
  if (evaluation.summary.simulated) {
    html += element("p", kSimulatedNotice, "notice");
  }
  for (const std::string& notice : comparison.notices) {
    html += element("p", notice, "notice");
  }
  return html;
}

}  // namespace

std::string evaluation_html(const Evaluation& evaluation) {
  std::vector<PageSection> sections = {{"Results"}};
  for (const TextTable& table : result_tables(evaluation.comparison)) {
    sections.front().html += table_card(table);
  }
  add_chart_sections(evaluation_charts(evaluation), sections);
  sections.push_back({"Data", data_section(evaluation)});
  sections.push_back({"Methods", methods_section(evaluation)});

  std::string body;
  for (std::size_t i = 0; i < sections.size(); ++i) {
    body += fmt::format("<section id=\"section-{}\">{}{}</section>\n", i,
                        element("h2", sections[i].title), sections[i].html);
  }
  const Study& study = evaluation.comparison.study;
  const std::string title =
      fmt::format("Evaluation of {}–{} link prediction", study.nodes(Side::Rows).type,
                  study.nodes(Side::Columns).type);
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{}<style>{}</style></head>
<body><header>{}</header>
<main>{}</main></body></html>
)",
      element("title", title), kStyleSheet, page_header(evaluation, title, sections), body);
}

}  // namespace hgcn
