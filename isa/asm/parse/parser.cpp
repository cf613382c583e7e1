#include "isa/asm/parse/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "isa/asm/expand/invariants.h"
#include "isa/asm/limits.h"
#include "isa/asm/parse/comments.h"
#include "isa/asm/parse/directive_parser.h"
#include "isa/asm/parse/instruction_parser.h"
#include "isa/asm/parse/launch_parser.h"
#include "isa/asm/parse/macro_table.h"
#include "isa/io/files.h"

namespace vusim::vasm {
namespace {

struct OpenBlock {
  Directive directive;                  // of an `.if`, its latest branch's
  std::vector<StatementIndex> openers;  // an `.if` has one for each branch
};

std::string path_beside(const std::string& includer, std::string_view file) {
  if (file.starts_with('/')) return std::string(file);
  return includer.substr(0, includer.rfind('/') + 1).append(file);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Puts a statement that goes on in `rest` on one line, and counts the lines that this takes. A
// bracket that is never closed takes no directive with it.
std::string join_continuation(std::string_view first, std::string_view& rest, int& number) {
  constexpr std::size_t kLongestContinued = std::size_t{1} << 16;
  std::string joined(first);
  while (!rest.empty() && joined.size() < kLongestContinued) {
    const LexedLine so_far = lex(joined);
    std::string_view ahead = rest;
    std::string_view next = take_line(ahead);
    next.remove_prefix(std::min(next.find_first_not_of(" \t"), next.size()));
    if (!continues_on_next_line(so_far) || lex(next).tokens.front().is(".")) break;
    joined.resize(joined.size() - so_far.comment.size());
    joined.resize(joined.find_last_not_of(" \t") + 1);
    joined.append(" ").append(next);
    rest = ahead;
    ++number;
  }
  return joined;
}

class Parser {
 public:
  explicit Parser(const IncludeReader& reader) : include_reader_(reader) {}

  Expected<Source> parse(std::string name, std::string_view text) {
    text_bytes_ = text.size();
    parse_lines(name, text);
    // A macro may be called above its definition, where it was taken for the instruction.
    if (macros_.hiding().size() > hidden_.size()) {
      Parser again(include_reader_);
      again.hidden_ = macros_.hiding();
      return again.parse(std::move(name), text);
    }
    report_unknown_names();
    refuse_instructions_beside_kernels();
    if (!errors_.empty()) {
      Diagnostics errors;
      for (auto& entry : errors_) errors.push_back(std::move(entry.second));
      return errors;
    }
    tree_->macros = macros_.definitions();
    number_invariants(*tree_);
    std::optional<Place> kernel_line;
    if (tree_->has_kernels()) kernel_line = place_of((*tree_->sites)[tree_->first_kernel_line]);
    return Source{std::move(name), param_names(), std::move(tree_), std::move(kernel_line)};
  }

 private:
  void parse_lines(const std::string& file, std::string_view text);
  void parse_line(const std::string& file, int number, std::string_view text);
  void parse_statement(ExpressionParser& parser, Site& site);
  void parse_directive_line(Directive directive, ExpressionParser& parser, Site& site);
  MacroStatement parse_macro(Tokens& tokens, StatementIndex index);
  CallStatement parse_call(const Token& name, ExpressionParser& parser);
  void read_include(Tokens& tokens, const Site& site);

  StatementIndex add_statement(Action action = {});
  void open_block(Directive directive, StatementIndex opener);
  void continue_if(Directive directive, StatementIndex branch);
  void close_block();

  void report(const Fault& fault, SiteId site);
  void report_unknown_names();
  void refuse_instructions_beside_kernels();
  [[nodiscard]] std::vector<std::string> param_names() const;

  std::shared_ptr<SyntaxTree> tree_ = std::make_shared<SyntaxTree>();
  NameTable names_{tree_->names};
  MacroTable macros_;
  MacroTable::Names hidden_;    // spellings of instructions that mean a macro here
  SiteId site_ = SiteId::None;  // of the line being parsed

  std::vector<OpenBlock> blocks_;
  std::size_t outer_blocks_ = 0;  // opened by the files that include this one

  struct Include {
    std::string path;
    std::string text;
  };
  const IncludeReader& include_reader_;
  std::optional<Include> pending_include_;
  std::size_t include_count_ = 0;
  std::size_t include_depth_ = 0;
  std::size_t text_bytes_ = 0;

  std::map<SiteId, Diagnostic> errors_;  // the first of each line
  bool stopped_ = false;
};

void Parser::parse_lines(const std::string& file, std::string_view text) {
  const std::size_t outer_blocks = std::exchange(outer_blocks_, blocks_.size());
  for (int number = 1; !text.empty() && !stopped_; ++number) {
    const int first_number = number;
    const std::string_view line = take_line(text);
    if (tree_->has_kernels()) {
      parse_line(file, first_number, join_continuation(line, text, number));
    } else {
      parse_line(file, first_number, line);
    }
    if (const std::optional<Include> include = std::exchange(pending_include_, std::nullopt)) {
      ++include_depth_;
      parse_lines(include->path, include->text);
      --include_depth_;
    }
  }
  while (blocks_.size() > outer_blocks_ && !stopped_) {
    report({Code::Syntax, 0, "this block is never closed", "close it with .end, in the same file"},
           tree_->statements[blocks_.back().openers.front()].site);
    close_block();
  }
  outer_blocks_ = outer_blocks;
}

void Parser::parse_line(const std::string& file, int number, std::string_view text) {
  if (text.size() > kMaxLineBytes) {
    return report({Code::Limit, 0, fmt::format("this line is longer than {} bytes", kMaxLineBytes),
                   "give large data with --in"},
                  tree_->sites->add({file, number, 1}));
  }
  if (text.empty()) return;
  const LexedLine line = lex(text);
  Tokens tokens(line);
  if (tokens.at_end() && !line.fault) return;

  std::optional<Fault> fault = line.fault;
  if (is_floor_division(line, names_)) {
    fault = Fault{Code::Syntax, line.tokens.back().column,
                  "'//' starts a comment, but here it looks like a division",
                  "divide with '/', which truncates integers, or start the comment with ';'"};
  }
  site_ = static_cast<SiteId>(tree_->sites->size());
  Site site{file, number, tokens.peek().column, std::string(text), "", allowed_codes(line.comment)};
  site.comment_at = text.size() - line.comment.size();
  const std::size_t first_statement = tree_->statements.size();
  const std::size_t first_node = tree_->nodes.size();
  try {
    // Also after a fault, since the line may still open a block or declare a name.
    ExpressionParser parser(tokens, *tree_, names_, site_);
    parse_statement(parser, site);
  } catch (const Fault& thrown) {
    if (!fault || thrown.code == Code::Limit) fault = thrown;
  }
  if (tree_->statements.size() > first_statement) {
    tree_->statements.back().steps += tree_->nodes.size() - first_node;
  }
  tree_->sites->add(std::move(site));
  if (fault) report(*fault, site_);
}

void Parser::parse_statement(ExpressionParser& parser, Site& site) {
  Tokens& tokens = parser.tokens();
  if (tokens.accept(".")) {
    const Token& name = tokens.expect_name("a directive", "write one as in .param N = 256");
    const std::optional<Directive> directive = find_directive(name.text);
    if (!directive) throw unknown_directive(name);
    parse_directive_line(*directive, parser, site);
    return tokens.expect_end(usage_of(*directive));
  }
  const Token& name = tokens.expect_name("an instruction or a directive",
                                         "write one statement a line; comments start with ';'");
  const Instruction* row = find_instruction(name.text);
  if (row != nullptr && !hidden_.contains(name.text)) {
    add_statement(parse_instruction(*row, parser));
  } else {
    site.label = name.text;
    add_statement(parse_call(name, parser));
  }
}

void Parser::parse_directive_line(Directive directive, ExpressionParser& parser, Site& site) {
  if (directive == Directive::End) return close_block();
  if (directive == Directive::Include) return read_include(parser.tokens(), site);

  // The block opens first, so that an error in its header does not orphan its `.end`.
  const StatementIndex index = add_statement();
  if (directive == Directive::Elif || directive == Directive::Else) {
    continue_if(directive, index);
  } else if (directive >= Directive::Rept) {
    open_block(directive, index);
  }
  if (directive == Directive::For || directive == Directive::Region) {
    site.label = parser.tokens().peek().text;
  }
  if (directive == Directive::Cores) tree_->sets_cores = true;
  if (directive >= Directive::Source && directive <= Directive::Operator) {
    tree_->first_kernel_line = std::min(tree_->first_kernel_line, site_);
  }
  tree_->statements[index].action = directive == Directive::Macro
                                        ? parse_macro(parser.tokens(), index)
                                        : parse_directive(directive, parser, site.text);
}

MacroStatement Parser::parse_macro(Tokens& tokens, StatementIndex index) {
  const std::string_view usage = usage_of(Directive::Macro);
  MacroStatement macro{macros_.define(tokens.expect_name("the macro's name", usage), index)};
  while (!tokens.at_end()) {
    tokens.accept(",");
    macro.parameters.push_back(names_.add_parameter(tokens.expect_name("a parameter", usage)));
  }
  return macro;
}

CallStatement Parser::parse_call(const Token& name, ExpressionParser& parser) {
  Tokens& tokens = parser.tokens();
  CallStatement call{macros_.call(name.text, site_)};
  while (!tokens.at_end()) {
    if (!call.arguments.empty()) tokens.expect(",", "separate a macro's arguments with commas");
    call.arguments.push_back(parser.macro_argument());
  }
  return call;
}

void Parser::read_include(Tokens& tokens, const Site& site) {
  if (tokens.peek().kind != TokenKind::String) {
    tokens.fail_expecting("a file name in quotes", usage_of(Directive::Include));
  }
  const Token& file = tokens.take();
  if (include_depth_ == kMaxIncludeDepth) {
    fail(Code::Limit, file.column,
         fmt::format("includes are nested more than {} deep", kMaxIncludeDepth),
         "make sure that no file includes itself, directly or through others");
  }
  if (++include_count_ > kMaxIncludes) {
    fail(Code::Limit, file.column,
         fmt::format("the program includes more than {} files", kMaxIncludes),
         "include a file once, and repeat its text with a macro");
  }
  std::string path = path_beside(site.file, file.text);
  Expected<std::string> text = include_reader_ ? include_reader_(path) : read_text_file(path);
  if (!text) {
    const Diagnostic& error = text.errors().front();
    fail(error.code, file.column, fmt::format("cannot include {}: {}", quote(path), error.message),
         error.code == Code::Limit ? error.fix
                                   : "name the file relative to the one that includes it");
  }
  text_bytes_ += text->size();
  if (text_bytes_ > static_cast<std::size_t>(kMaxTextFileBytes.count())) {
    fail(Code::Limit, file.column,
         fmt::format("with its includes the program is larger than {} bytes",
                     kMaxTextFileBytes.count()),
         "use loops and macros");
  }
  pending_include_ = Include{std::move(path), std::move(*text)};
}

StatementIndex Parser::add_statement(Action action) {
  if (tree_->sites->size() >= kMaxStatements) {
    fail(Code::Limit, 0, fmt::format("the program has more than {} statements", kMaxStatements),
         "use loops and macros");
  }
  const auto index = static_cast<StatementIndex>(tree_->statements.size());
  tree_->statements.push_back(
      {.action = std::move(action), .site = site_, .body_end = index + 1, .next = index + 1});
  return index;
}

void Parser::open_block(Directive directive, StatementIndex opener) {
  if (blocks_.size() == kMaxNesting) {
    fail(Code::Limit, 0, fmt::format("blocks are nested more than {} deep", kMaxNesting),
         "check that each block has its .end");
  }
  if (directive == Directive::Macro) names_.open_macro();
  blocks_.push_back({directive, {opener}});
}

void Parser::continue_if(Directive directive, StatementIndex branch) {
  const bool open = blocks_.size() > outer_blocks_ && (blocks_.back().directive == Directive::If ||
                                                       blocks_.back().directive == Directive::Elif);
  if (!open) {
    fail(0, "this branch does not follow an .if or an .elif",
         "close inner blocks with .end first, and keep .else last");
  }
  OpenBlock& block = blocks_.back();
  tree_->statements[block.openers.back()].body_end = branch;
  block.directive = directive;
  block.openers.push_back(branch);
}

void Parser::close_block() {
  if (blocks_.size() == outer_blocks_) fail(0, "this .end closes nothing", "remove it");
  const OpenBlock& block = blocks_.back();
  const auto end = static_cast<StatementIndex>(tree_->statements.size());
  tree_->statements[block.openers.back()].body_end = end;
  for (const StatementIndex opener : block.openers) tree_->statements[opener].next = end;
  if (block.directive == Directive::Macro) names_.close_macro();
  blocks_.pop_back();
}

void Parser::report(const Fault& fault, SiteId site) {
  Diagnostic& error =
      errors_.try_emplace(site, to_diagnostic(fault, (*tree_->sites)[site])).first->second;
  if (errors_.size() == kMaxErrors && !stopped_) error.notes.emplace_back(kTooManyErrors);
  stopped_ |= fault.code == Code::Limit || errors_.size() >= kMaxErrors;
}

void Parser::report_unknown_names() {
  for (const MacroTable::Call& call : macros_.undefined_calls()) {
    // Where a misspelt instruction's keys failed as a macro's arguments, the spelling is the cause.
    const auto error = errors_.find(call.site);
    const bool replaces = error != errors_.end() && error->second.code == Code::Syntax;
    if (replaces) errors_.erase(error);
    if (replaces || !stopped_) report(macros_.undefined(call), call.site);
  }
  for (const NameTable::Use& use : names_.undeclared_uses()) {
    if (stopped_) return;
    if (!errors_.contains(use.site)) report(names_.undeclared(use), use.site);
  }
}

void Parser::refuse_instructions_beside_kernels() {
  if (!tree_->has_kernels()) return;
  for (const Statement& statement : tree_->statements) {
    const auto* instruction = std::get_if<InstructionStatement>(&statement.action);
    const bool issues = (instruction != nullptr && instruction->row != nullptr) ||
                        std::holds_alternative<DiscardStatement>(statement.action);
    if (!issues) continue;
    return report({Code::Syntax, 0, "a program has either launches or instructions, not both",
                   "move the instructions into the kernel, or into a program of their own"},
                  statement.site);
  }
}

std::vector<std::string> Parser::param_names() const {
  std::vector<std::string> names;
  std::set<NameId> seen;
  for (const Statement& statement : tree_->statements) {
    const auto* param = std::get_if<ParamStatement>(&statement.action);
    if (param && seen.insert(param->name).second) names.push_back((*tree_)[param->name].text);
  }
  return names;
}

}  // namespace

Expected<Source> parse_program(std::string name, std::string_view text,
                               const IncludeReader& read_include) {
  return Parser(read_include).parse(std::move(name), text);
}

}  // namespace vusim::vasm
