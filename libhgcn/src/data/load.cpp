#include "hgcn/data/load.hpp"

#include <algorithm>
#include <deque>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "data/node_data.hpp"
#include "data/overlap.hpp"
#include "data/pair_rows.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

/// One node type while a study is put together.
struct NodeType {
  Nodes nodes;
  /// Over `nodes`, so this must stay in place.
  std::optional<NodeIndex> index;
  /// The keys of the nodes that `require:` took out.
  TextCodes excluded;

  void set(const std::vector<const Name*>& names) {
    nodes = make_nodes(nodes.type, names);
    index.emplace(nodes);
  }

  void keep(const std::vector<bool>& kept) {
    std::vector<std::string> ids;
    for (Index node = 0; node < nodes.size(); ++node) {
      if (kept[node]) {
        ids.push_back(nodes.ids[node]);
      } else {
        excluded.add(identifier_key(nodes.ids[node]));
      }
    }
    nodes.ids = std::move(ids);
    index.emplace(nodes);
  }
};

/// For each spelling, whether `test` holds for one of its names.
template <class Test>
std::vector<bool> spellings_with(const IdentifierColumn& column, const Test& test) {
  std::vector<bool> result(column.size());
  for (Index code = 0; code < column.size(); ++code) {
    result[code] = std::ranges::any_of(column.names(code), test);
  }
  return result;
}

/// Marks the nodes at one end of the rows whose `far` end has a node too.
void mark_ends(const PairRows& rows, Side side, const Adjacency& own, const Adjacency& far,
               std::vector<bool>& marks) {
  for (const Pair pair : rows.pairs) {
    if (far.degree(end_of(pair, other(side))) > 0) {
      for (const Index node : own[end_of(pair, side)]) {
        marks[node] = true;
      }
    }
  }
}

class StudyReader {
 public:
  StudyReader(const Setting& data, InputPlace place) : data_(data), reading_{std::move(place)} {}

  LoadedStudy read() {
    read_pair_files();
    for (const std::string& key : data_["nodes"].keys()) {
      for (const Setting& source : data_["nodes"][key].items()) {
        lists_.emplace_back(source, type_named(key, source).nodes.type, reading_);
      }
    }
    // Further types come last, since only their edges to candidates count.
    for (NodeType& type : types_) {
      type.set(names_of(type));
    }
    if (data_["require"].given()) {
      apply_requirement(data_["require"]);
    }
    const Edges links = make_links();
    std::vector<Network> networks;
    for (PairRows& rows : networks_) {
      networks.push_back(make_network(rows));
    }
    for (std::size_t type = 2; type < types_.size(); ++type) {
      require_shared_nodes(types_[type].nodes.type, networks_, reading_.summary);
    }
    read_node_data();
    count(links, networks);

    std::vector<Nodes> nodes;
    for (NodeType& type : types_) {
      nodes.push_back(std::move(type.nodes));
    }
    reading_.summary.simulated = data_["simulated"].given() && data_["simulated"].flag();
    return {Study(std::make_shared<const SideData>(std::move(nodes), std::move(networks)),
                  links.pairs, links.dates),
            std::move(reading_.summary)};
  }

 private:
  NodeType* find_type(const std::string& name) {
    const auto found = std::ranges::find(
        types_, lower_case(name), [](const NodeType& type) { return lower_case(type.nodes.type); });
    return found == types_.end() ? nullptr : &*found;
  }

  NodeType& type_named(const std::string& name, const Setting& origin) {
    if (NodeType* const type = find_type(name)) {
      return *type;
    }
    std::vector<std::string> names;
    for (const NodeType& type : types_) {
      names.push_back(type.nodes.type);
    }
    origin.fail(fmt::format("unknown node type '{}'; {}", name, suggest(name, names)));
  }

  NodeType& type_of(const PairRows& rows, Side side) { return *find_type(rows.end(side).type()); }
  bool is_candidate(const NodeType& type) const {
    return &type == &types_[0] || &type == &types_[1];
  }

  /// The type's name as first spelled.
  std::string add_type(const std::string& name) {
    if (find_type(name) == nullptr) {
      types_.emplace_back().nodes.type = name;
    }
    return find_type(name)->nodes.type;
  }

  std::vector<std::string> add_types(const Setting& source) {
    const Setting given = file_option(source, "types");
    const std::vector<std::string> types = given.texts();
    if (types.size() != 2 || trim(types[0]).empty() || trim(types[1]).empty()) {
      (given.given() ? given : source)
          .fail("expected the types of its two columns, as in `types: [disease, gene]`");
    }
    return {add_type(types[0]), add_type(types[1])};
  }

  void read_pair_files() {
    const Setting links = data_["links"];
    if (!links.given()) {
      data_.fail("`links` is missing: name the file with the relation to predict");
    }
    const bool typed = file_option(links, "types").given();
    const auto types = typed ? add_types(links) : std::vector<std::string>();
    if (typed && types[0] == types[1]) {
      links["types"].fail("links must join nodes of two different types");
    }
    links_ = read_pair_rows(links, types, true, reading_);
    for (const Side side : kSides) {
      add_type(links_.end(side).type());
    }
    for (const Setting& source : data_["networks"].items()) {
      const auto ends = add_types(source);
      if (ends[0] != ends[1] && is_candidate(*find_type(ends[0])) &&
          is_candidate(*find_type(ends[1]))) {
        source["types"].fail(
            "a network between the two linked types would show test links to the "
            "models; add its pairs to the links instead");
      }
      networks_.push_back(read_pair_rows(source, ends, false, reading_));
    }
  }

  /// Appends the names at one end of the rows whose other end leads anywhere.
  void add_names(const PairRows& rows, Side side, std::vector<const Name*>& names) {
    const IdentifierColumn& column = rows.end(side);
    const NodeType& partner = type_of(rows, other(side));
    const bool must_match = &rows != &links_ && is_candidate(partner);
    const auto leads = spellings_with(rows.end(other(side)), [&](const Name& name) {
      return !must_match || partner.index->find_key(name.key) ||
             !partner.index->relatives(name.key).empty();
    });
    const bool all = rows.names_are_nodes ||
                     (rows.fates.filtered.count == 0 && std::ranges::count(leads, false) == 0);
    std::vector<bool> used(column.size(), all);
    if (all && rows.undirected() && side == Side::Columns) {
      return;  // The other end gave the same names.
    }
    for (const Pair pair : all ? std::span<const Pair>() : rows.pairs) {
      if (leads[end_of(pair, other(side))]) {
        used[end_of(pair, side)] = true;
      }
    }
    for (Index code = 0; code < column.size(); ++code) {
      for (const Name& name : used[code] ? column.names(code) : std::span<const Name>()) {
        names.push_back(&name);
      }
    }
  }

  void add_listed_names(const NodeType& type, std::vector<const Name*>& names) const {
    for (const NodeList& list : lists_) {
      if (list.identifiers.type() == type.nodes.type) {
        list.identifiers.add_all_names(names);
      }
    }
  }

  std::vector<const Name*> names_of(const NodeType& type) {
    std::vector<const Name*> names;
    for (const PairRows& rows : is_candidate(type) ? std::span(&links_, 1) : networks_) {
      for (const Side side : kSides) {
        if (&type_of(rows, side) == &type) {
          add_names(rows, side, names);
        }
      }
    }
    add_listed_names(type, names);
    return names;
  }

  /// Which nodes of `type` have an edge to a node of `partner`; nothing if no network joins them.
  /// Edges that a node would only borrow from a relative do not count.
  std::optional<std::vector<bool>> nodes_with_edges(const NodeType& type, const NodeType& partner) {
    std::optional<std::vector<bool>> found;
    for (const PairRows& rows : networks_) {
      for (const Side side : kSides) {
        if (&type_of(rows, side) != &type || &type_of(rows, other(side)) != &partner) {
          continue;
        }
        const Adjacency own = rows.end(side).join(*type.index, Stems::WhereMissed).nodes;
        const Adjacency far = rows.end(other(side)).join(*partner.index, Stems::WhereMissed).nodes;
        found = found.value_or(std::vector<bool>(type.nodes.size()));
        mark_ends(rows, side, own, far, *found);
      }
    }
    return found;
  }

  void apply_requirement(const Setting& given) {
    NodeType& required = type_named(given.text(), given);
    const std::string name = required.nodes.type;
    const auto in_network = nodes_with_edges(required, required);
    if (is_candidate(required) || !in_network) {
      given.fail(
          fmt::format("expected a type beyond the two linked ones that has a network of its "
                      "own, as with `types: [{0}, {0}]`",
                      is_candidate(required) ? "gene" : name));
    }
    required.keep(*in_network);
    for (NodeType* const type : {&types_[0], &types_[1]}) {
      const auto kept = nodes_with_edges(*type, required);
      if (kept && std::ranges::count(*kept, true) > 0) {
        type->keep(*kept);
      } else if (kept) {
        // They stay, so that files that are keyed differently are reported with examples.
        reading_.summary.problems.push_back(
            fmt::format("`require: {0}` leaves no {1}: none has a {0} in the {0} network.", name,
                        type->nodes.type));
      }
    }
    if (!links_.names_are_nodes) {
      drop_unlinked(Side::Rows);
      drop_unlinked(Side::Columns);
    }
  }

  /// A node that was a candidate only through links that `require:` took out is none any more.
  void drop_unlinked(Side side) {
    NodeType& type = type_of(links_, side);
    const Adjacency own = join_end(links_, side).join.nodes;
    const Adjacency far = join_end(links_, other(side)).join.nodes;
    std::vector<bool> kept(type.nodes.size());
    mark_ends(links_, side, own, far, kept);
    std::vector<const Name*> listed;
    add_listed_names(type, listed);
    for (const Name* name : listed) {
      if (const auto node = type.index->find_key(name->key)) {
        kept[*node] = true;
      }
    }
    type.keep(kept);
  }

  JoinedEnd join_end(const PairRows& rows, Side side) {
    const NodeType& type = type_of(rows, side);
    const IdentifierColumn& column = rows.end(side);
    const bool on_stems = &rows != &links_ && is_candidate(type);
    return {type.nodes, column.join(*type.index, on_stems ? Stems::Shared : Stems::Ignored),
            spellings_with(column, [&](const Name& name) {
              return type.excluded.find(name.key) != TextCodes::kAbsent;
            })};
  }

  Edges make_links() {
    const std::int64_t unnamed = links_.fates.filtered.count;
    Edges edges = make_edges(links_, join_end(links_, Side::Rows), join_end(links_, Side::Columns));
    const FileSummary file = summarize(links_.source, links_.file, links_.account, links_.fates);
    if (edges.pairs.empty()) {
      const auto& examples = file.unmatched > 0 ? file.unmatched_examples : file.filtered_examples;
      throw InputError(
          fmt::format("{}: none of its {} rows gives a link ({}); check `columns:`, "
                      "`map:` and `require:`",
                      file.file, with_commas(file.rows), fmt::join(examples, "; ")));
    }
    // Whoever asks for `where:` or `require:` expects to lose links, but not most of them.
    const std::int64_t required = links_.fates.filtered.count - unnamed;
    const std::int64_t lost =
        unnamed + file.unmatched + (required > file.kept + file.merged ? required : 0);
    if (lost > 0) {
      reading_.summary.warnings.push_back(
          fmt::format("{}: {} of its {} rows give no link, for want of an identifier, a "
                      "translation or what `require:` asks; `hgcn check` has examples.",
                      file.file, with_commas(lost), with_commas(file.rows)));
    }
    reading_.summary.files.insert(reading_.summary.files.begin(), file);
    return edges;
  }

  Network make_network(PairRows& rows) {
    const JoinedEnd first = join_end(rows, Side::Rows);
    const JoinedEnd second = rows.undirected() ? first : join_end(rows, Side::Columns);
    Network network{rows.ends[0]->type(), rows.ends[1]->type(),
                    make_edges(rows, first, second).pairs};
    const FileSummary file = summarize(rows.source, rows.file, rows.account, rows.fates);
    reading_.summary.files.push_back(file);
    const std::size_t problems = reading_.summary.problems.size();
    for (const Side side : std::span(kSides).first(rows.undirected() ? 1 : 2)) {
      if (const NodeType& type = type_of(rows, side); is_candidate(type) || rows.undirected()) {
        reading_.summary.coverage.push_back(
            {file.role, type.nodes.type, count_ends(network, type.nodes), type.nodes.size()});
        require_overlap(file.file, rows.end(side), (side == Side::Rows ? first : second).join,
                        type.nodes, "the study", reading_.summary);
      }
    }
    if (network.edges.empty() && reading_.summary.problems.size() == problems &&
        !data_["require"].given()) {
      reading_.summary.problems.push_back(
          fmt::format("{} ({}) gives no edge; check `columns:` and `map:`.", file.file, file.role));
    }
    return network;
  }

  static std::int64_t count_ends(const Network& network, const Nodes& nodes) {
    const auto touched = std::make_unique<bool[]>(nodes.size());
    const bool rows = network.row_type == nodes.type;
    const bool columns = network.column_type == nodes.type;
    for (const Pair edge : network.edges) {
      touched[rows ? edge.row : edge.column] = true;
      touched[columns ? edge.column : edge.row] = true;
    }
    return std::count(touched.get(), touched.get() + nodes.size(), true);
  }

  void read_node_data() {
    for (NodeList& list : lists_) {
      NodeType& type = *find_type(list.identifiers.type());
      list.finish(*type.index, type.nodes.names, reading_);
    }
    const auto each_file = [&](const char* section, const auto& read_file) {
      for (const std::string& key : data_[section].keys()) {
        NodeType& type = type_named(key, data_[section][key]);
        for (const Setting& source : data_[section][key].items()) {
          read_file(source, *type.index, type.nodes);
        }
      }
    };
    each_file("names", [&](const Setting& source, const NodeIndex& index, Nodes& nodes) {
      read_names(source, index, nodes.names, reading_);
    });
    each_file("features", [&](const Setting& source, const NodeIndex& index, Nodes& nodes) {
      if (nodes.features.width > 0) {
        source.fail("a type has one table of features; put the columns side by side in one file");
      }
      nodes.features = read_features(source, index, reading_);
    });
    for (const auto& [section, kind, lists] :
         {std::tuple("sequences", &sequence_texts(), &Nodes::sequences),
          std::tuple("ontology", &ontology_texts(), &Nodes::ontology),
          std::tuple("groups", &group_texts(), &Nodes::groups)}) {
      each_file(section, [&](const Setting& source, const NodeIndex& index, Nodes& nodes) {
        read_texts(source, *kind, index, nodes.*lists, reading_);
      });
    }
  }

  void count(const Edges& links, const std::vector<Network>& networks) {
    std::vector<StudyCount>& counts = reading_.summary.counts;
    for (const NodeType& type : types_) {
      counts.push_back({type.nodes.type + " nodes", type.nodes.size()});
    }
    counts.insert(counts.begin() + 2, {"links", std::ssize(links.pairs)});
    for (const Network& network : networks) {
      counts.push_back({fmt::format("{}-{} edges", network.row_type, network.column_type),
                        std::ssize(network.edges)});
    }
  }

  const Setting& data_;
  Reading reading_;
  /// The rows, the columns, then further types.
  std::deque<NodeType> types_;
  PairRows links_;
  std::vector<PairRows> networks_;
  std::deque<NodeList> lists_;
};

}  // namespace

LoadedStudy inspect_study(const Setting& data, const std::filesystem::path& folder,
                          const Context& context, const Frames& frames) {
  data.allow_keys({"root", "links", "networks", "nodes", "names", "require", "features",
                   "sequences", "ontology", "groups", "simulated"});
  const auto root = data["root"].given() ? folder / data["root"].text() : folder;
  return StudyReader(data, {root, frames, context}).read();
}

LoadedStudy load_study(const Setting& data, const std::filesystem::path& folder,
                       const Context& context, const Frames& frames) {
  LoadedStudy loaded = inspect_study(data, folder, context, frames);
  if (!loaded.summary.problems.empty()) {
    throw InputError(fmt::format("{}", fmt::join(loaded.summary.problems, "\n")));
  }
  for (const std::string& warning : loaded.summary.warnings) {
    context.note(warning);
  }
  return loaded;
}

}  // namespace hgcn
