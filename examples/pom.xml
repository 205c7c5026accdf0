<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.miniwal</groupId>
    <artifactId>miniwal</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>miniwal-examples</artifactId>
  <packaging>pom</packaging>
  <description>Builds each example by itself, against jars installed in a repository of its own.</description>

  <properties>
    <!-- Were it inside this folder, the invoker would clone by way of a temporary one, and leave that behind. -->
    <examples.clones>${maven.multiModuleProjectDirectory}/target/examples</examples.clones>
  </properties>

  <dependencies>
    <!-- It brings every other library module. -->
    <dependency>
      <groupId>dev.miniwal</groupId>
      <artifactId>miniwal-spring</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>*/src/*/java/example/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.10.1</version>
        <configuration>
          <projectsDirectory>${project.basedir}</projectsDirectory>
          <pomIncludes>
            <pomInclude>*/pom.xml</pomInclude>
          </pomIncludes>
          <cloneProjectsTo>${examples.clones}/this-jdk</cloneProjectsTo>
          <scriptVariables>
            <clones>${examples.clones}/this-jdk</clones>
          </scriptVariables>
          <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
          <settingsFile>${maven.multiModuleProjectDirectory}/config/examples/settings.xml</settingsFile>
          <!-- From each clone. The plugin passes over a script that it does not find, an absolute one too. -->
          <postBuildHookScript>../../../../config/examples/silent.groovy</postBuildHookScript>
          <goals>
            <goal>test</goal>
          </goals>
          <streamLogsOnFailures>true</streamLogsOnFailures>
        </configuration>
        <executions>
          <execution>
            <id>this-jdk</id>
            <goals>
              <goal>install</goal>
              <goal>run</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Only the tests move to that JDK, since Maven itself prints warnings there. -->
    <profile>
      <id>newest-jdk</id>
      <activation>
        <property>
          <name>env.MINIWAL_NEWEST_JDK</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-invoker-plugin</artifactId>
            <executions>
              <execution>
                <id>newest-jdk</id>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <cloneProjectsTo>${examples.clones}/newest-jdk</cloneProjectsTo>
                  <scriptVariables>
                    <clones>${examples.clones}/newest-jdk</clones>
                  </scriptVariables>
                  <properties>
                    <jvm>${env.MINIWAL_NEWEST_JDK}/bin/java</jvm>
                  </properties>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
