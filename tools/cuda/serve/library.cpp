#include "tools/cuda/serve/library.h"

#include <map>

#include "tools/cuda/serve/matrix.h"

namespace vusim::reference {
namespace {

// clang-format off
constexpr Named<Map> kBinaryMaps[] = {
    {"+", Map::Add}, {"-", Map::Sub}, {"*", Map::Mul}, {"/", Map::Div},
    {"maximum", Map::Maximum}, {"minimum", Map::Minimum},
    {"lt", Map::Less}, {"le", Map::LessEqual}, {"gt", Map::Greater}, {"ge", Map::GreaterEqual},
    {"eq", Map::Equal}, {"ne", Map::NotEqual}, {"and", Map::And}, {"or", Map::Or}};
constexpr Named<Map> kUnaryMaps[] = {
    {"neg", Map::Neg}, {"abs", Map::Abs}, {"exp", Map::Exp}, {"log", Map::Log},
    {"sqrt", Map::Sqrt}, {"tanh", Map::Tanh}, {"erf", Map::Erf}, {"round", Map::Round}};
// clang-format on
constexpr Named<Fold> kFolds[] = {{"sum", Fold::Sum},       {"mean", Fold::Mean},
                                  {"max", Fold::Max},       {"min", Fold::Min},
                                  {"argmax", Fold::ArgMax}, {"argmin", Fold::ArgMin}};

Shape parse_shape(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() > 2) decline("an input has more than two dimensions");
  const uint64_t columns = parse_unsigned(parts.back(), UINT32_MAX, "a dimension");
  if (parts.size() == 1) return {1, columns, true};
  return {parse_unsigned(parts.front(), UINT32_MAX, "a dimension"), columns, false};
}

class FormulaEvaluator {
 public:
  explicit FormulaEvaluator(Backend& backend) : backend_(backend) {}

  void add_input(Statement& statement) {
    const std::string name(statement.require("name"));
    const Shape shape = parse_shape(statement.require("shape"));
    const std::optional<Type> type = statement.take_type();
    if (!type) fail("'input' needs type=");
    const Bytes bytes = statement.take_data(type);
    statement.finish();
    if (inputs_.contains(name)) fail("the input " + in_quotes(name) + " is given twice");
    inputs_[name] = input_matrix(backend_, shape, *type, bytes);
  }

  Matrix evaluate(const std::vector<std::string_view>& words) {
    for (const std::string_view word : words) stack_.push_back(apply(word));
    if (stack_.size() != 1)
      fail("a formula must leave one value, not " + std::to_string(stack_.size()));
    return pop("formula");
  }

 private:
  Matrix apply(std::string_view word) {
    if (word.starts_with('@')) {
      const auto input = inputs_.find(word.substr(1));
      if (input == inputs_.end()) fail("there is no input " + in_quotes(word.substr(1)));
      return input->second;
    }
    if (const std::optional<Map> map = find_named(kBinaryMaps, word)) {
      const Matrix right = pop(word);
      return map_matrices(backend_, *map, pop(word), right);
    }
    if (const std::optional<Map> map = find_named(kUnaryMaps, word)) {
      const Matrix operand = pop(word);
      return map_matrices(backend_, *map, operand, operand);
    }
    if (const std::optional<double> value = to_real(word)) return constant_matrix(backend_, *value);
    if (word == "where") return choose(word);
    const size_t colon = word.find(':');
    const std::string_view name = word.substr(0, colon);
    const Fold fold = name == "var" ? Fold::Mean : parse_named(kFolds, name, "formula word");
    std::optional<uint64_t> axis;
    if (colon != std::string_view::npos)
      axis = parse_unsigned(word.substr(colon + 1), 1, "an axis");
    Matrix operand = pop(word);
    if (name == "var") {
      const Matrix mean = fold_matrix(backend_, Fold::Mean, operand, axis);
      const Matrix deviation = map_matrices(backend_, Map::Sub, operand, mean);
      operand = map_matrices(backend_, Map::Mul, deviation, deviation);
    }
    return fold_matrix(backend_, fold, operand, axis);
  }

  Matrix choose(std::string_view word) {
    const Matrix otherwise = pop(word);
    const Matrix chosen = pop(word);
    const Matrix condition = pop(word);
    return map_matrices(backend_, Map::Add, map_matrices(backend_, Map::KeepIf, chosen, condition),
                        map_matrices(backend_, Map::KeepUnless, otherwise, condition));
  }

  Matrix pop(std::string_view word) {
    if (stack_.empty()) fail(in_quotes(word) + " lacks an operand");
    Matrix top = std::move(stack_.back());
    stack_.pop_back();
    return top;
  }

  Backend& backend_;
  std::map<std::string, Matrix, std::less<>> inputs_;
  std::vector<Matrix> stack_;
};

void answer_formula(Statement& statement, FormulaEvaluator& evaluator, Results& results) {
  std::vector<std::string_view> words = statement.take_words();
  statement.finish();
  const bool as_text = !words.empty() && words.back() == "text";
  if (as_text) words.pop_back();
  const Matrix result = evaluator.evaluate(words);
  const std::vector<double> values = result.elements->read(0, result.shape.count());
  std::string line = "result rows=" + std::to_string(result.shape.rows) +
                     " columns=" + std::to_string(result.shape.columns);
  if (!as_text) {
    results.add_raw(line, values);
    return;
  }
  for (size_t i = 0; i < values.size(); ++i) {
    line.append(i == 0 ? " values=" : ",").append(real_text(values[i]));
  }
  results.add(line);
}

}  // namespace

Results answer_library(Backend& backend, RequestReader& reader) {
  FormulaEvaluator evaluator(backend);
  Results results;
  Statement statement;
  while (reader.next(statement)) {
    if (statement.name() == "input") {
      evaluator.add_input(statement);
    } else if (statement.name() == "formula") {
      answer_formula(statement, evaluator, results);
    } else {
      decline("unknown statement " + in_quotes(statement.name()));
    }
  }
  return results;
}

}  // namespace vusim::reference
