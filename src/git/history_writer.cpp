#include "git/history_writer.hpp"

#include "git/handles.hpp"

namespace culprit::git {
namespace {

using SignatureHandle = Handle<git_signature, git_signature_free>;

TreeHandle stage(git_repository* repository, git_index* index, const NewCommit& commit) {
  for (const auto& [path, text] : commit.files) {
    const git_index_entry entry{.mode = GIT_FILEMODE_BLOB, .path = path.c_str()};
    check(git_index_add_from_buffer(index, &entry, text.data(), text.size()), "add " + path);
  }
  git_oid id;
  check(git_index_write_tree(&id, index), "write a tree");
  return acquire<TreeHandle>("read a tree", git_tree_lookup, repository, &id);
}

}  // namespace

std::vector<std::string> write_history(const std::filesystem::path& folder, const Author& author,
                                       const std::vector<NewCommit>& commits) {
  start_library();
  git_repository_init_options layout{.version = GIT_REPOSITORY_INIT_OPTIONS_VERSION,
                                     .flags = GIT_REPOSITORY_INIT_MKPATH | GIT_REPOSITORY_INIT_NO_REINIT,
                                     .initial_head = "main"};
  const auto repository = acquire<RepositoryHandle>("make a repository in " + folder.string(),
                                                    git_repository_init_ext, folder.c_str(), &layout);
  const auto index = acquire<IndexHandle>("open the index", git_repository_index, repository.get());

  std::vector<std::string> hashes;
  CommitHandle parent;
  for (const NewCommit& commit : commits) {
    const TreeHandle tree = stage(repository.get(), index.get(), commit);
    const auto signature =
        acquire<SignatureHandle>("sign a commit", git_signature_new, author.name.c_str(),
                                 author.email.c_str(), commit.time.time_since_epoch().count(), 0);
    git_oid id;
    check(git_commit_create_v(&id, repository.get(), "HEAD", signature.get(), signature.get(), nullptr,
                              commit.message.c_str(), tree.get(), parent ? 1 : 0, parent.get()),
          "write a commit");
    parent = acquire<CommitHandle>("read a commit", git_commit_lookup, repository.get(), &id);
    hashes.push_back(hex(id));
    if (commit.tag.empty()) continue;
    const std::string name = "refs/tags/" + commit.tag;
    const auto tag = acquire<ReferenceHandle>("make the tag " + commit.tag, git_reference_create,
                                              repository.get(), name.c_str(), &id, 0, nullptr);
  }

  check(git_index_write(index.get()), "write the index");
  const git_checkout_options checkout{.version = GIT_CHECKOUT_OPTIONS_VERSION,
                                      .checkout_strategy = GIT_CHECKOUT_FORCE};
  check(git_checkout_head(repository.get(), &checkout), "check out main");
  return hashes;
}

}  // namespace culprit::git
