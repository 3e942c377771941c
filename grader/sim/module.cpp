#include "sim/module.h"

#include "sim/decode/decode.h"
#include "support/demangle.h"
#include "support/ranges.h"

namespace grader::sim {

std::string variable_name(const std::string& mangled) {
  const std::string name = demangle(mangled.substr(0, mangled.find("_$_")));
  const size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

std::string function_name(const std::string& mangled) {
  std::string name = demangle(mangled);
  name = name.substr(0, parameters_start(name));
  return name.starts_with("void ") ? name.substr(5) : name;
}

Module::Module(const DeviceCode& code)
    : source_(ptx::parse(code.ptx)), cubin_(code.cubin), resources_(code.resources) {
  for (const ptx::Function& it : source_.functions)
    functions_[it.name] = &it - source_.functions.data();
  for (const ptx::Variable& it : source_.variables)
    variables_[it.name] = &it - source_.variables.data();
}

std::optional<uint32_t> Module::function_number(const std::string& name) const {
  return value_at(functions_, name);
}

std::optional<uint32_t> Module::variable_number(const std::string& name) const {
  return value_at(variables_, name);
}

std::optional<KernelResources> Module::resources_of(const std::string& entry) const {
  return value_at(resources_, entry);
}

const Kernel& Module::kernel(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  if (!decoded_.contains(name)) decoded_.emplace(name, decode_kernel(*this, name));
  return decoded_.at(name);
}

}  // namespace grader::sim
